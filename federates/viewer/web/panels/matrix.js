// The synchronisation matrix: units against time, with each task and what it waits for.

/** @import { Task } from "../types.js" */
import { byId, changes, el, fill, svg } from "../dom.js";
import { affiliation, elapsed, shorten } from "../format.js";
import { bringIntoView } from "../map/view.js";
import { choose, isSetup, on, progress, seek, state } from "../state.js";

const [ROW_PX, AXIS_PX, NAMES_PX, LETTER_PX] = [20, 18, 150, 7];
const LEAST_SPAN_S = 1800;
const TICKS_S = [60, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400, 604_800];
const MARKS = { completed: " ✓", failed: " ✕", cancelled: " ✕", refused: " ✕", abandoned: " ✕" };

/** @typedef {{task: Task, from: number, to: number, stage: string, reason: string, isReplaced: boolean}} Bar */

const hasChanged = changes();
let boards = 0;
let chart = { span: 1, width: 1, rows: /** @type {string[]} */ ([]), now: svg("line", {}) };

export function startMatrix() {
  on(["board"], () => boards++);
  on(["moment", "choice"], update);
  // The chart is made anew as time goes on, so a press is taken without waiting for its click.
  byId("matrix").onpointerdown = (event) => {
    const body = byId("matrix").querySelector(".body")?.getBoundingClientRect();
    if (!body || event.clientX > body.right) return;
    const id = chart.rows[Math.floor((event.clientY - body.top) / ROW_PX)];
    const time = ((event.clientX - body.left - NAMES_PX) / chart.width) * chart.span;
    if (time >= 0 && time < (state.status?.head ?? 0)) seek(time);
    if (!id || state.form) return;
    choose(id);
    bringIntoView(state.standings.get(id)?.at);
  };
}

function update() {
  const [panel, head] = [byId("matrix"), state.status?.head ?? 0];
  if (panel.hidden) return;
  if (hasChanged(boards, Math.round((head / chart.span) * 400), panel.clientWidth, state.chosen)) build(panel, head);
  const x = NAMES_PX + (state.scene.time / chart.span) * chart.width;
  chart.now.setAttribute("transform", `translate(${x})`);
}

/**
 * A task that is still to come has no known length. It is put after all that it waits for.
 * One that was replaced before it began has no bar.
 * @param {number} head
 * @returns {Bar[]}
 */
function bars(head) {
  const nominal = Math.max(head, LEAST_SPAN_S) * 0.11;
  const latest = new Map(state.board.tasks.map((task) => [keyOf(task), task]));
  const bars = state.board.tasks.flatMap((task) => {
    const [stage, reason] = progress(task, Infinity);
    const [started, last] = [task.reports.find((it) => it[1] === "started")?.[0], task.reports.at(-1)?.[0] ?? head];
    const from = stage === "waiting" ? Math.max(head, task.not_before) : (started ?? last);
    const isReplaced = stage === "cancelled" && latest.get(keyOf(task)) !== task;
    if (isReplaced && started === undefined) return [];
    return {
      task,
      stage,
      reason,
      isReplaced,
      from,
      to: stage === "waiting" ? from + nominal : stage === "started" ? head : last,
    };
  });
  const byUnit = Map.groupBy(bars, (bar) => bar.task.unit);
  const byId = Map.groupBy(bars, (bar) => `${bar.task.force} ${bar.task.id}`);
  const waiting = bars.filter((bar) => bar.stage === "waiting");
  for (let round = 0; round < Math.min(waiting.length, 12); round++) {
    for (const bar of waiting) {
      const queue = (byUnit.get(bar.task.unit) ?? []).filter(
        (it) => it !== bar && (it.from < bar.from || (it.from === bar.from && it.task.number < bar.task.number)),
      );
      const awaited = bar.task.after.flatMap(([id, event]) =>
        (byId.get(`${bar.task.force} ${id}`) ?? []).map((it) => (event === "end" ? it.to : it.from)),
      );
      bar.from = Math.max(bar.from, ...awaited);
      bar.from = Math.max(bar.from, ...queue.map((it) => it.to));
      bar.to = bar.from + nominal;
    }
  }
  return bars;
}

/**
 * @param {HTMLElement} panel
 * @param {number} head
 */
function build(panel, head) {
  const all = bars(head);
  const rows = state.board.units.map((unit) => unit.id).filter((id) => all.some((bar) => bar.task.unit === id));
  if (!rows.length)
    return fill(
      panel,
      el("p", {}, isSetup() ? "No task has been given. Click a unit, and then Order." : "No task has been given."),
    );
  const span = all.reduce((most, bar) => Math.max(most, bar.to), Math.max(head, LEAST_SPAN_S)) * 1.01;
  const [width, height] = [panel.clientWidth, rows.length * ROW_PX];
  chart = { span, width: width - NAMES_PX - 8, rows, now: svg("line", { class: "now", y2: height }) };
  const tick = TICKS_S.find((seconds) => (seconds / span) * chart.width > 80) ?? span;
  const ticks = Array.from({ length: Math.ceil(span / tick - 0.3) }, (_, index) => index * tick);
  const links = all.flatMap((bar) => drawLinks(bar, all));
  const row = (/** @type {string} */ id, /** @type {number} */ index) => {
    const { name = "", force = 0 } = state.units.get(id) ?? {};
    const band = id === state.chosen && svg("rect", { class: "band", y: index * ROW_PX, width, height: ROW_PX });
    return svg(
      "g",
      { class: affiliation(force) },
      band,
      svg("text", { class: "row-name", x: 12, y: (index + 0.5) * ROW_PX }, shorten(name, 21)),
    );
  };
  fill(
    panel,
    svg(
      "svg",
      { class: "axis", width, height: AXIS_PX },
      ...ticks.map((time) => svg("text", { x: toX(time) + 3, y: AXIS_PX / 2 }, elapsed(time, false))),
    ),
    svg(
      "svg",
      { class: "body", width, height },
      ...rows.map(row),
      ...ticks.map((time) => svg("line", { class: "rule", x1: toX(time), x2: toX(time), y2: height })),
      ...links.map(({ line }) => line),
      ...all.map(drawBar),
      ...links.flatMap(({ ends }) => ends),
      chart.now,
    ),
  );
}

/** @param {Task} task */
const keyOf = (task) => `${task.force} ${task.unit} ${task.id}`;
/** @param {number} time */
const toX = (time) => NAMES_PX + (time / chart.span) * chart.width;
/** @param {Bar} bar */
const toY = (bar) => (chart.rows.indexOf(bar.task.unit) + 0.5) * ROW_PX;

/** @param {Bar} bar */
function drawBar(bar) {
  const { task, from, to, stage, reason } = bar;
  const [x, width] = [toX(from), Math.max(toX(to) - toX(from), 3)];
  const mark = MARKS[/** @type {keyof typeof MARKS} */ (stage)] ?? "";
  const aim = [task.verb, task.graphics.find((it) => it.kind === "objective")?.name].filter(Boolean).join(" ") + mark;
  const words = [`${aim} · ${task.label}`, aim, `${task.verb}${mark}`, mark].find(
    (it) => it.length * LETTER_PX < width - 8,
  );
  const when = stage === "waiting" ? "" : `, ${elapsed(from)} to ${elapsed(to)}`;
  return svg(
    "g",
    { class: `task ${stage} ${affiliation(task.force)}` },
    svg("title", {}, `${task.label} ${task.verb}: ${stage}${when}${reason && `\n${reason}`}`),
    svg("rect", { x, y: toY(bar) - 8, width, height: 16, rx: 2 }),
    svg("text", { x: x + 8, y: toY(bar) }, words),
  );
}

/**
 * An arrow from each task that a task waits for. Within a row, the order of the bars says it.
 * Its line goes under the bars, to keep off their words.
 * @param {Bar} bar
 * @param {Bar[]} all
 */
function drawLinks(bar, all) {
  return bar.task.after.flatMap(([id, event]) =>
    all
      .filter(({ task }) => task.id === id && task.force === bar.task.force && task.unit !== bar.task.unit)
      .filter((other) => !other.isReplaced || bar.from <= other.to)
      .map((other) => {
        const [x, y] = [toX(bar.from), toY(bar)];
        const start = toX(event === "end" ? other.to : event === "start" ? other.from : Math.min(bar.from, other.to));
        return {
          line: svg("path", { class: "link", d: `M${start - 2} ${toY(other)}V${y}H${x}` }),
          ends: [
            svg("circle", { class: "tip", cx: start - 2, cy: toY(other), r: 2 }),
            svg("path", { class: "tip", d: `M${x + 5} ${y}l-6-3.5v7z` }),
          ],
        };
      }),
  );
}
