// The form for putting units on the map.

/** @import { Point } from "../types.js" */
import { button, changes, choice, el, field, fill } from "../dom.js";
import { COMPANY, ECHELONS, PLATOON } from "../format.js";
import { choose, isSetup, state, useTool } from "../state.js";
import { instruct } from "./notices.js";

/** @type {[string, string][]} */
const TYPES = [
  ["UCIZ", "Mechanised infantry"],
  ["UCA", "Tanks"],
  ["UCRVA", "Reconnaissance"],
  ["UCIL", "Infantry on foot"],
  ["UCF", "Artillery"],
  ["US", "Supply"],
];
const BATTALION = 6;

export function unitForm() {
  /** @type {Map<number, string>} Before the start, a side can be made by giving it a unit. */
  const sides = new Map(
    isSetup()
      ? [
          [1, "Blue"],
          [2, "Red"],
        ]
      : [],
  );
  for (const { force, name } of state.status?.sides ?? []) sides.set(force, name);
  const side = choice("unit-side", [...sides]);
  const type = choice("unit-type", TYPES);
  const size = choice(
    "unit-size",
    [PLATOON, COMPANY, BATTALION].map((echelon) => [echelon, ECHELONS[echelon]]),
    COMPANY,
  );
  const superior = choice("unit-superior", []);
  const name = el("input", { type: "text", id: "unit-name", maxLength: 60 });
  const hasChanged = changes();

  const freeName = () => {
    const taken = new Set(state.board.units.map((unit) => unit.name));
    const stem = `${sides.get(Number(side.value))} ${["Pl", "Coy", "Bn"][Number(size.value) - PLATOON]}`;
    let number = 1;
    while (taken.has(`${stem} ${number}`)) number++;
    return `${stem} ${number}`;
  };
  const place = async (/** @type {Point} */ at) => {
    const unit = {
      name: name.value || freeName(),
      force: Number(side.value),
      symbol: type.value,
      echelon: Number(size.value),
    };
    if (await instruct({ act: "add", ...unit, superior: superior.value || null, at }, isSetup())) name.value = "";
  };
  queueMicrotask(() =>
    useTool({ hint: "Click on the map to place the unit. Each click places one more.", click: place }),
  );
  return {
    parts: [
      el("h2", {}, "Add units"),
      field("Side", side),
      field("Type", type),
      field("Size", size),
      field("Name", name),
      isSetup() && field("Under", superior),
      el(
        "div",
        { className: "actions" },
        button("Done", () => choose(null), { id: "units-done", className: "primary" }),
      ),
    ],
    refresh() {
      name.placeholder = freeName();
      const above = state.board.units.filter(
        (it) => it.ground && it.force === Number(side.value) && it.echelon > Number(size.value),
      );
      if (!hasChanged(above)) return;
      const chosen = superior.value;
      fill(
        superior,
        new Option("No superior", ""),
        ...above.map((it) => new Option(it.name, it.id, false, it.id === chosen)),
      );
    },
  };
}
