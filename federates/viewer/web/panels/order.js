// The form for giving a unit a task.

/** @import { Graphic, Unit } from "../types.js" */
import { post } from "../api.js";
import { button, choice, el, field } from "../dom.js";
import { capitalise } from "../format.js";
import { choose, emit, isOpen, isSetup, progress, state, useTool } from "../state.js";
import { notify, whenHeld } from "./notices.js";

/** @typedef {{kind: string, label: string, least: number, hint: string}} Shape */

/** @type {Shape[]} */
const SHAPES = [
  { kind: "route", label: "Route", least: 1, hint: "Click each point of the route, or only its end." },
  { kind: "objective", label: "Objective", least: 3, hint: "Click the corners of the objective." },
  {
    kind: "phase_line",
    label: "Phase line",
    least: 2,
    hint: "Click along the line past which it is to move cautiously.",
  },
];
/** @type {[number, string][]} */
const RULES = [
  [0, "As doctrine has it"],
  [3, "Fire at will"],
  [2, "Fire when fired upon"],
  [1, "Hold fire"],
];

/** @param {Unit} unit */
export function orderForm(unit) {
  const sideTasks = state.board.tasks.filter((task) => task.force === unit.force && isOpen(task, Infinity));
  const own = sideTasks.filter((task) => task.unit === unit.id);
  const current = isSetup() ? undefined : (own.find((task) => progress(task, Infinity)[0] === "started") ?? own[0]);
  const verbs = state.board.verbs.map(
    ([code, mission]) =>
      /** @type {[string, string]} */ ([code, `${capitalise(mission.replaceAll("-", " "))} (${code})`]),
  );
  const verb = choice("verb", verbs, "MOVE");
  const waits = sideTasks.flatMap(({ id, label, verb, unit }) =>
    ["ends", "starts"].map(
      (event) =>
        /** @type {[string, string]} */ ([
          `${event} ${id}`,
          `When ${state.units.get(unit)?.name}'s ${verb} ${event} (${label})`,
        ]),
    ),
  );
  const start = choice("start-when", [["now", "As soon as it can"], ["at", "At a time"], ...waits]);
  const clock = el("input", {
    type: "text",
    id: "start-time",
    placeholder: "01:30",
    pattern: "\\d{1,3}:[0-5]\\d",
    required: true,
    title: "Hours and minutes, like 01:30",
  });
  const [time, replaces] = [field("At H+", clock), el("input", { type: "checkbox", checked: Boolean(current) })];
  const [rules, dialect] = [
    choice("rules", RULES),
    choice("dialect", [
      ["c2sim", "C2SIM"],
      ["cbml", "C-BML"],
    ]),
  ];
  state.sketch = SHAPES.map(({ kind }) => ({ kind, name: "", points: [] }));
  const drawers = SHAPES.map((shape, index) => drawer(shape, state.sketch[index]));

  /** What is to be sent, unless something is amiss. */
  const read = () => {
    const short = SHAPES.find(
      ({ least }, index) => state.sketch[index].points.length && state.sketch[index].points.length < least,
    );
    if (short)
      return notify({
        is_done: false,
        message: `the ${short.label.toLowerCase()} needs at least ${short.least} points`,
        errors: [],
        warnings: [],
      });
    if (verb.value === "MOVE" && state.sketch.every(({ points }) => !points.length))
      return notify({ is_done: false, message: "click on the map where it is to go", errors: [], warnings: [] });
    if (start.value === "at" && !clock.reportValidity()) return;
    const [[hours, minutes], [event, ...id]] = [clock.value.split(":").map(Number), start.value.split(" ")];
    return {
      ...Object.fromEntries(state.sketch.map(({ kind, points }) => [kind, points])),
      unit: unit.id,
      verb: verb.value,
      not_before: event === "at" ? hours * 3600 + minutes * 60 : null,
      after: id.length ? [id.join(" "), event === "ends"] : null,
      replaces: replaces.checked ? current?.id : null,
      rules: Number(rules.value),
      is_cbml: dialect.value === "cbml",
    };
  };
  const send = button(isSetup() ? "Add to the order" : "Send", () => submit(read(), send), {
    id: "send-order",
    className: "primary",
  });
  queueMicrotask(drawers[0].begin);
  return {
    parts: [
      el("h2", {}, `Order for ${unit.name}`),
      field("Task", verb),
      ...drawers.map(({ row }) => row),
      field("Start", start),
      time,
      field("Fire", rules),
      field("Written in", dialect),
      current && el("label", { className: "tick" }, replaces, ` In place of ${current.label} ${current.verb}`),
      el(
        "div",
        { className: "actions" },
        send,
        button("Save as XML", () => download(read()), { id: "save-order" }),
        button("Cancel", () => choose(unit.id)),
      ),
    ],
    refresh() {
      time.hidden = start.value !== "at";
      start.onchange = () => emit("choice");
      for (const { refresh } of drawers) refresh();
    },
  };
}

/**
 * The row for drawing one shape, or for taking one that an order has already.
 * @param {Shape} shape
 * @param {Graphic} graphic
 */
function drawer({ kind, label, hint }, graphic) {
  const change = (/** @type {Graphic["points"]} */ points) => {
    graphic.points = points;
    emit("choice");
  };
  const tool = {
    hint: `${hint} Backspace takes a point back.`,
    click: (/** @type {Graphic["points"][0]} */ point) => change([...graphic.points, point]),
    undo: () => change(graphic.points.slice(0, -1)),
  };
  const force = state.units.get(state.chosen ?? "")?.force;
  const graphics = state.board.tasks.filter((task) => task.force === force).flatMap((task) => task.graphics);
  const known = new Map(graphics.filter((it) => it.kind === kind && it.name).map((it) => [it.name, it.points]));
  const take = choice(`take-${kind}`, [
    ["", "or use…"],
    ...[...known.keys()].map((name) => /** @type {[string, string]} */ ([name, name])),
  ]);
  take.onchange = () => change(known.get(take.value) ?? []);
  const draw = button("", () => useTool(state.tool === tool ? null : tool), { id: `draw-${kind}` });
  const clear = button("✕", () => change([]), { className: "small", title: `Clear the ${label.toLowerCase()}` });
  return {
    row: field(label, el("div", { className: "group" }, draw, known.size > 0 && take, clear)),
    begin: () => useTool(tool),
    refresh() {
      const [count, isActive] = [graphic.points.length, state.tool === tool];
      const words = count ? `${count} point${count > 1 ? "s" : ""}` : isActive ? "Drawing…" : "Draw";
      if (draw.textContent !== words) draw.textContent = words;
      [draw.ariaPressed, clear.disabled, graphic.name] = [String(isActive), !count, isActive ? "active" : ""];
    },
  };
}

/**
 * @param {object | void} form
 * @param {HTMLButtonElement} send Is off meanwhile, so that a second click does not give the task twice.
 */
async function submit(form, send) {
  if (!form) return;
  send.disabled = true;
  const answer = await post("task", form);
  send.disabled = false;
  notify(whenHeld(answer));
  if (answer.is_done) choose(state.chosen);
}

/** @param {object | void} form */
async function download(form) {
  const answer = form && (await post("order", form));
  if (!answer) return;
  if (!answer.is_done) return notify(answer);
  const href = URL.createObjectURL(new Blob([answer.message], { type: "application/xml" }));
  el("a", { href, download: "order.xml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
