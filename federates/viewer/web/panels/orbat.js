// The order of battle, as a tree.

/** @import { Unit } from "../types.js" */
import { button, byId, changes, el, fill, setText } from "../dom.js";
import { affiliation, COMPANY } from "../format.js";
import { icon, unitSprite } from "../map/symbols.js";
import { bringIntoView } from "../map/view.js";
import { chainOfCommand, choose, isSetup, on, state, takesOrders } from "../state.js";

const INDENT_PX = 10;
/** So many rows are brought up to date, from the first that is in view. */
const ROWS_IN_VIEW = 60;
const ROW_PX = 35;

/** @type {Map<string, boolean>} The units that the user has opened or closed. */
const opened = new Map();
/** @type {{id: string, row: HTMLElement, context: HTMLElement, cells: HTMLElement[]}[]} */
let rows = [];
const hasChanged = changes();
const hasChoiceChanged = changes();

export function startOrbat() {
  on(["board"], build);
  on(["moment"], update);
  on(["choice"], () => {
    if (!hasChoiceChanged(state.chosen)) return;
    for (const id of chainOfCommand(state.chosen).slice(1)) opened.set(id, true);
    build();
    for (const { id, row } of rows) row.classList.toggle("chosen", id === state.chosen);
    rows.find(({ id }) => id === state.chosen)?.row.scrollIntoView({ block: "nearest" });
    update();
  });
  byId("orbat").onscroll = update;
}

function build() {
  if (!hasChanged(state.board.units, [...opened], state.status?.sides)) return;
  rows = [];
  const tops = state.subordinates.get(null) ?? [];
  const sides = (state.status?.sides ?? []).filter(({ force }) => tops.some((unit) => unit.force === force));
  const parts = sides.flatMap(({ force, name }) => [
    el("h3", { className: affiliation(force) }, name),
    ...tops.filter((unit) => unit.force === force).flatMap((unit) => branch(unit, 0)),
  ]);
  const advice = "There are no units so far. Add one with “+\u00a0Unit”, or drop a scenario file on the page.";
  const nothing = state.status?.instructor && takesOrders() ? advice : "There are no units so far.";
  fill(byId("orbat"), ...(parts.length ? parts : [el("p", {}, nothing)]));
}

/**
 * @param {Unit} unit
 * @param {number} depth
 * @returns {HTMLElement[]}
 */
function branch(unit, depth) {
  const parts = state.subordinates.get(unit.id);
  const isOpen = opened.get(unit.id) ?? (unit.echelon > COMPANY || Boolean(parts?.some((it) => it.echelon >= COMPANY)));
  const toggle = () => {
    opened.set(unit.id, !isOpen);
    build();
    update();
  };
  const pick = () => {
    choose(unit.id);
    bringIntoView(state.standings.get(unit.id)?.at);
  };
  const twisty = parts
    ? button(isOpen ? "▾" : "▸", toggle, {
        className: "twisty",
        ariaExpanded: String(isOpen),
        ariaLabel: `Subordinates of ${unit.name}`,
      })
    : el("span", { className: "twisty" });
  twisty.style.marginLeft = `${Math.min(depth, 6) * INDENT_PX}px`;
  const [context, cells] = [el("small"), [el("span"), el("span"), el("span")]];
  const words = el("span", { className: "words" }, el("span", {}, unit.name), context);
  const name = el(
    "button",
    { type: "button", className: "pick", title: unit.name, onclick: pick },
    icon(unitSprite(unit, { ink: "#e4e9ed" }), 34),
    words,
  );
  const row = el(
    "div",
    { className: unit.id === state.chosen ? "unit chosen" : "unit" },
    el("div", { className: "who" }, twisty, name),
    ...cells,
  );
  rows.push({ id: unit.id, row, context, cells });
  return [row, ...(isOpen ? (parts ?? []).flatMap((part) => branch(part, depth + 1)) : [])];
}

function update() {
  const first = Math.max(Math.floor(byId("orbat").scrollTop / ROW_PX) - ROWS_IN_VIEW / 4, 0);
  for (const { id, row, context, cells } of rows.slice(first, first + ROWS_IN_VIEW)) {
    const standing = state.standings.get(id);
    const { left = 0, all = 0, fuel = null, ammunition = null, fired_upon = false } = standing ?? {};
    const isGone = !standing || (all > 0 && !left);
    const idle = state.units.get(id)?.ground ? (isSetup() ? "" : "Wait") : "Not simulated";
    const doing = isGone ? (standing ? "Destroyed" : "Not yet in the exercise") : standing.context || idle;
    row.classList.toggle("gone", isGone);
    setText(context, doing);
    context.title = fired_upon ? "Under fire" : "";
    context.className = fired_upon ? "critical under-fire" : "";
    gauge(cells[0], all ? `${left}/${all}` : "", all ? left / all : 1, [0.9, 0.6]);
    gauge(cells[1], fuel === null ? "" : `${fuel}%`, (fuel ?? 100) / 100, [0.5, 0.2]);
    gauge(cells[2], ammunition === null ? "" : `${ammunition}%`, (ammunition ?? 100) / 100, [0.5, 0.2]);
  }
}

/** @type {(cell: HTMLElement, text: string, share: number, limits: [low: number, critical: number]) => void} */
function gauge(cell, text, share, [low, critical]) {
  setText(cell, text);
  cell.className = share < critical ? "critical" : share < low ? "low" : "";
}
