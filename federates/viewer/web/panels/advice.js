// The planner's progress, and what it proposes.

/** @import { Advice } from "../types.js" */
import { post } from "../api.js";
import { button, byId, changes, el, fill, setText } from "../dom.js";
import { emit, on, state } from "../state.js";
import { notify, whenHeld } from "./notices.js";

const TITLES = { idle: "", planning: "Planning", proposal: "Proposed order", nothing: "No proposal" };
const hasChanged = changes();
const text = el("p");

export function startAdvice() {
  on(["moment"], update);
  byId("ask-planner").onclick = () => reply("ask");
}

/**
 * @param {"ask" | "accept" | "dismiss"} act
 * @param {number} [number]
 */
async function reply(act, number) {
  const answer = await post("planner", { act, number });
  if (!answer.is_done || act === "accept") notify(whenHeld(answer));
  emit("wanted");
}

function update() {
  const advice = state.status?.advice;
  setText(text, advice?.text ?? "");
  if (!hasChanged(advice?.number, advice?.stage)) return;
  Object.assign(byId("ask-planner"), { hidden: !advice, disabled: advice?.stage === "planning" });
  byId("advice").hidden = !advice || advice.stage === "idle";
  fill(byId("advice"), ...(advice ? card(advice) : []));
}

/** @param {Advice} advice */
function card({ force, number, stage, reason, changes }) {
  const side = state.status?.sides.find((it) => it.force === force)?.name;
  return [
    el("div", { className: "heading" }, el("strong", {}, `${TITLES[stage]} for ${side}`), el("span", {}, reason)),
    changes.length > 0 && el("ul", {}, ...changes.map((change) => el("li", {}, change))),
    text,
    stage !== "planning" &&
      el(
        "div",
        { className: "group" },
        stage === "proposal" && button("Accept", () => reply("accept", number), { id: "accept", className: "primary" }),
        button("Dismiss", () => reply("dismiss", number), { id: "dismiss" }),
      ),
  ];
}
