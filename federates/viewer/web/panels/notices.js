// Tells what came of what the user asked for.

/** @import { Answer } from "../types.js" */
import { post } from "../api.js";
import { button, byId, el } from "../dom.js";
import { capitalise } from "../format.js";
import { emit, state } from "../state.js";

/** Plain good news goes by itself after this long. */
const LINGER_MS = 5000;
const MOST_SHOWN = 4;
const ON_UNITS = ["add", "move", "destroy", "reveal"];

/**
 * Says why nothing seems to come of it, if the clock stands still.
 * @param {Answer} answer
 */
export function whenHeld(answer) {
  const isHeld = answer.is_done && state.status?.phase === "paused";
  return isHeld ? { ...answer, message: `${answer.message}; it takes effect at Step or Resume` } : answer;
}

/**
 * @param {Answer} answer
 * @param {{subject?: string, stays?: boolean}} [options] What it is about, and whether to keep it up.
 */
export function notify({ is_done, message, errors, warnings, link }, { subject, stays } = {}) {
  const title = subject ? `${subject}: ${is_done ? "loaded" : "refused"}; ${message}` : capitalise(message);
  /** @type {HTMLElement} */
  const notice = el(
    "div",
    { className: is_done ? "notice" : "notice refused" },
    el(
      "div",
      { className: "heading" },
      el("strong", {}, title),
      button("✕", () => notice.remove(), { className: "small", title: "Dismiss" }),
    ),
    link &&
      el(
        "p",
        {},
        el("a", { href: link, target: "_blank", rel: "noreferrer" }, "Open the branch"),
        " and give it orders.",
      ),
    ...errors.map((text) => el("p", { className: "error" }, `Error: ${text}`)),
    ...warnings.map((text) => el("p", {}, `Warning: ${text}`)),
  );
  const list = byId("notices");
  list.append(notice);
  if (list.children.length > MOST_SHOWN) list.firstElementChild?.remove();
  if (is_done && !stays && !link && !errors.length && !warnings.length) setTimeout(() => notice.remove(), LINGER_MS);
}

/**
 * Does something as the instructor.
 * @param {{act: string} & Record<string, unknown>} deed
 * @param {boolean} [isQuiet] Whether success speaks for itself.
 */
export async function instruct(deed, isQuiet = false) {
  const answer = await post("act", deed);
  if (answer.is_done && deed.act === "start")
    for (const old of document.querySelectorAll(".notice.refused")) old.remove();
  if (!answer.is_done || !isQuiet || answer.warnings.length)
    notify(ON_UNITS.includes(deed.act) ? whenHeld(answer) : answer, { stays: deed.act === "save" });
  emit("wanted");
  return answer.is_done;
}
