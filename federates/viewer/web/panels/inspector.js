// The chosen unit: how it stands, its plan, why it does what it does, and what can be done with it.

/** @import { Decision, Task, Unit } from "../types.js" */
import { post } from "../api.js";
import { button, changes, el, fill } from "../dom.js";
import { capitalise, ECHELONS, elapsed } from "../format.js";
import { setLayer } from "../map/index.js";
import { icon, unitSprite } from "../map/symbols.js";
import {
  chainOfCommand,
  choose,
  emit,
  isOpen,
  isSetup,
  isUnderWay,
  progress,
  state,
  takesOrders,
  useTool,
} from "../state.js";
import { instruct, notify } from "./notices.js";

/** @param {Unit} unit */
export function inspector(unit) {
  const sight = el("input", {
    type: "checkbox",
    checked: state.layers.sight,
    onchange: () => setLayer({ sight: sight.checked }),
  });
  const sightChoice = el("label", { className: "tick" }, sight, " Shade the ground that it can see");
  const kind = [
    state.status?.sides.find((side) => side.force === unit.force)?.name,
    ECHELONS[unit.echelon]?.toLowerCase(),
  ];
  const title = el("h2", {}, unit.name, el("br"), el("small", { className: "dim" }, kind.join(" ")));
  /** @type {[Element, (unit: Unit) => unknown[], (unit: Unit) => (Node | false | null)[]][]} */
  const sections = [
    [el("div", { className: "actions" }), () => [state.status?.phase, state.board.drafts], actions],
    [el("div"), () => [state.detail?.why, state.detail?.plan], reasons],
    [
      el("dl", { className: "facts" }),
      figures,
      (it) => figures(it).flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
    ],
    [
      el("div"),
      (it) => [state.status?.phase, ...tasksOf(it).map((task) => [task.id, progress(task, state.scene.time)])],
      tasks,
    ],
    [el("div"), () => [state.detail?.decisions], decisions],
  ];
  const watches = sections.map(changes);
  const [first, second, third, ...rest] = sections.map(([element]) => element);
  const close = button("✕", () => choose(null), { className: "small", title: "Close (Esc)" });
  return {
    parts: [
      el("div", { className: "heading" }, icon(unitSprite(unit, { ink: "#e4e9ed" }), 44), title, close),
      first,
      second,
      third,
      sightChoice,
      ...rest,
    ],
    refresh() {
      if (state.detail?.id !== unit.id) return;
      sightChoice.hidden = !state.standings.get(unit.id)?.left;
      sections.forEach(([element, key, content], index) => {
        if (watches[index](key(unit))) fill(element, ...content(unit));
      });
    },
  };
}

export function beginOrder() {
  if (!takesOrders() || !state.units.get(state.chosen ?? "")?.ground) return;
  state.form = "order";
  emit("choice");
}

/** @param {Unit} unit */
function actions({ id, name, ground }) {
  const isDraft = state.board.drafts.includes(id);
  const mayAct = Boolean(state.status?.instructor) && ground && (isUnderWay() || isDraft);
  const move = () =>
    useTool({
      hint: `Click where ${name} is to stand. Esc cancels.`,
      click(to) {
        useTool(null);
        instruct({ act: "move", unit: id, to }, isDraft);
      },
    });
  const destroy = () =>
    (isDraft || confirm(`Destroy every vehicle of ${name}?`)) && instruct({ act: "destroy", unit: id }, isDraft);
  const why = ground ? "Give it a task (O)" : "Only ground units are simulated";
  return [
    takesOrders() &&
      button("Order", beginOrder, { id: "give-order", className: "primary", disabled: !ground, title: why }),
    mayAct && button("Move", move, { id: "move-unit", title: "Put it somewhere else at once" }),
    mayAct &&
      !isDraft &&
      button("Reveal", () => instruct({ act: "reveal", unit: id }), {
        id: "reveal-unit",
        title: "Tell its enemies where it is",
      }),
    mayAct && button(isDraft ? "Remove" : "Destroy", destroy, { id: "destroy-unit" }),
  ];
}

function reasons() {
  const { why, plan = [] } = state.detail ?? {};
  if (!why) return [];
  return [
    el("h3", {}, "Doing now, and next"),
    el("ol", { className: "plan" }, ...(plan.length ? plan : [why.to]).map((context) => el("li", {}, context))),
    el("h3", {}, "Why"),
    el("p", { id: "why" }, `${why.to} since ${elapsed(why.time)}: ${why.facts}.`),
  ];
}

/**
 * @param {Unit} unit
 * @returns {[string, string][]}
 */
function figures({ id }) {
  const [standing, detail] = [state.standings.get(id), state.detail];
  if (!standing?.all || !detail) return [];
  const rounds = detail.rounds.map(([weapon, left]) => `\n${weapon}: ${left.toLocaleString("en")}`).join("");
  /** @type {[string, string | false][]} */
  const all = [
    [
      "Strength",
      `${standing.left} of ${standing.all}${detail.equipment && `\n${detail.equipment.replaceAll(", ", "\n")}`}`,
    ],
    ["Fuel", standing.fuel !== null && `${standing.fuel}%`],
    ["Ammunition", standing.ammunition !== null && `${standing.ammunition}%${rounds}`],
  ];
  return all.flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/**
 * Its own, and those of its superiors.
 * @param {Unit} unit
 */
function tasksOf({ id }) {
  const chain = chainOfCommand(id);
  return state.board.tasks.filter((task) => chain.includes(task.unit) && task.issued <= state.scene.time);
}

/** @param {Unit} unit */
function tasks(unit) {
  const entry = (/** @type {Task} */ task) => {
    const [stage, reason] = progress(task, state.scene.time);
    const mayCancel = takesOrders() && isOpen(task, Infinity) && (!isSetup() || state.board.drafts.includes(task.id));
    const cancel = async () => {
      const answer = await post("task", { unit: task.unit, verb: "CANCEL", replaces: task.id });
      notify(answer.is_done ? { ...answer, message: `task ${task.label} is cancelled` } : answer);
    };
    const owner = task.unit === unit.id ? "" : ` (${state.units.get(task.unit)?.name})`;
    const words = el(
      "span",
      {},
      el("strong", {}, `${task.label} ${task.verb}${owner} `),
      el("span", { className: "dim" }, [stage, reason].filter(Boolean).join(": ")),
    );
    return el(
      "div",
      { className: "entry heading" },
      words,
      mayCancel && button("Cancel", cancel, { className: "small" }),
    );
  };
  const all = tasksOf(unit);
  return [
    el("h3", {}, "Tasks"),
    ...(all.length ? all.map(entry) : [el("p", { className: "dim" }, "It has been given none.")]),
  ];
}

function decisions() {
  const entry = (/** @type {Decision} */ { time, from, to, facts, rule }) =>
    el(
      "div",
      { className: "entry", title: `Rule: ${rule}` },
      el("time", {}, elapsed(time)),
      el("strong", {}, from === to ? to : `${from} → ${to}`),
      el("br"),
      capitalise(facts),
    );
  const all = state.detail?.decisions ?? [];
  return [all.length > 0 && el("h3", {}, "Decisions, latest first"), ...all.map(entry)];
}
