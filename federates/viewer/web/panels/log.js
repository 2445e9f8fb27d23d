// The log of orders, reports and events.

/** @import { Entry } from "../types.js" */
import { byId, changes, el, fill } from "../dom.js";
import { affiliation, elapsed } from "../format.js";
import { bringIntoView } from "../map/view.js";
import { chainOfCommand, choose, isSetup, on, seek, state } from "../state.js";

/** @type {Record<string, string>} */
const KINDS = {
  order: "Order",
  task: "Task",
  contact: "Contact",
  loss: "Loss",
  decision: "Decision",
  instructor: "Instructor",
  finding: "Finding",
  violation: "Violation",
};
/** So many entries are listed on either side of the time that is shown. */
const NEARBY = 200;

const search = el("input", {
  type: "search",
  id: "log-search",
  placeholder: "Search the log",
  ariaLabel: "Search the log",
});
const kinds = new Map(
  Object.keys(KINDS).map((kind) => [kind, el("input", { type: "checkbox", id: `log-${kind}`, checked: true })]),
);
const ofChosen = el("input", { type: "checkbox" });
const [haveFiltersChanged, hasListChanged] = [changes(), changes()];
let [boards, versions] = [0, 0];
/** @type {Entry[]} */
let passed = [];
/** @type {Entry | null} What was clicked, until its moment has come. */
let visit = null;

export function startLog() {
  const boxes = [...kinds].map(([kind, box]) => el("label", {}, box, ` ${KINDS[kind]}`));
  fill(byId("log-filters"), search, ...boxes, el("label", {}, ofChosen, " Only the chosen unit"));
  byId("log-filters").oninput = update;
  on(["board"], () => boards++);
  on(["moment", "choice"], update);
  on(["moment"], () => {
    if (!visit || Math.abs(state.scene.time - visit[0]) > 1) return;
    bringIntoView(state.standings.get(visit[3])?.at);
    visit = null;
  });
  // The list is made anew as time goes on, so a press is taken without waiting for its click.
  byId("log-entries").onpointerdown = byId("log-entries").onclick = (event) => {
    const index = /** @type {Element} */ (event.target).closest("button")?.value;
    if (index && (event.type === "pointerdown" || event.detail === 0)) jumpTo(passed[Number(index)]);
  };
}

/** Those that the filters let through. */
export function entries() {
  const [words, unit] = [search.value.trim().toLowerCase(), ofChosen.checked ? state.chosen : null];
  if (
    haveFiltersChanged(
      boards,
      words,
      unit,
      [...kinds.values()].map((box) => box.checked),
    )
  ) {
    const passes = (/** @type {Entry} */ [, , kind, id, text]) =>
      kinds.get(kind)?.checked && text.toLowerCase().includes(words) && (!unit || chainOfCommand(id).includes(unit));
    passed = state.board.events.filter(passes);
    versions++;
  }
  return passed;
}

/** @param {Entry} entry */
export function jumpTo(entry) {
  visit = entry;
  if (!isSetup()) seek(entry[0]);
  if (entry[3] && !ofChosen.checked && !state.form) choose(entry[3]);
}

function update() {
  if (byId("log").hidden) return;
  const [all, list] = [entries(), byId("log-entries")];
  const latest = all.findLastIndex(([time]) => time <= state.scene.time);
  if (!hasListChanged(versions, latest)) return;
  const first = Math.max(latest - NEARBY, 0);
  const item = (/** @type {Entry} */ [time, force, kind, , text], /** @type {number} */ offset) => {
    const index = first + offset;
    const className = [
      force ? affiliation(force) : "",
      index > latest ? "later" : index === latest ? "latest" : "",
    ].join(" ");
    const parts = [el("time", {}, elapsed(time)), el("b", {}, KINDS[kind]), el("span", {}, text)];
    return el(
      "li",
      { className },
      el("button", { type: "button", value: String(index), title: "Go to this moment" }, ...parts),
    );
  };
  const isRead = list.matches(":hover");
  fill(
    list,
    ...all.slice(first, latest + NEARBY).map(item),
    !all.length && el("li", { className: "dim entry" }, "\u2003Nothing in the log fits."),
  );
  const mark = list.querySelector(".latest");
  if (!isRead) list.scrollTop = mark instanceof HTMLElement ? mark.offsetTop - list.clientHeight * 0.6 : 0;
}
