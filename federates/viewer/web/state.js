/** @import { Board, Detail, Graphic, Point, Scene, Standing, Status, Task, Unit } from "./types.js" */

/**
 * What a click on the map does, while it does not choose a unit.
 * @typedef {{hint: string, click: (point: Point) => void, undo?: () => void}} Tool
 */

/** All that the parts of the page share. Whoever changes it says so with `emit`. */
export const state = {
  /** @type {Status | null} */
  status: null,
  /** @type {Scene} */
  scene: { time: 0, units: [], wrecks: [], shots: [], contacts: [], beliefs: [] },
  /** @type {Map<string, Standing>} */
  standings: new Map(),
  /** The units glide from where these have them. */
  glide: { /** @type {Map<string, Standing>} */ from: new Map(), since: 0, ms: 0 },
  /** @type {Board} */
  board: { units: [], tasks: [], events: [], drafts: [], verbs: [] },
  /** @type {Map<string, Unit>} */
  units: new Map(),
  /** @type {Map<string | null, Unit[]>} */
  subordinates: new Map(),
  picture: 0,
  /** @type {number | null} The time that is looked at, or null for the present. */
  time: null,
  /** Times real time at which that moves. It is negative for backwards. */
  rate: 0,
  /** @type {string | null} */
  chosen: null,
  /** @type {Detail | null} */
  detail: null,
  /** @type {"order" | "unit" | null} */
  form: null,
  /** @type {Tool | null} */
  tool: null,
  /** @type {Graphic[]} What is being drawn. */
  sketch: [],
  layers: { level: "auto", graphics: true, grid: true, backdrop: true, sight: true },
};

/** @typedef {"moment" | "board" | "choice" | "redraw" | "wanted"} Topic */

const bus = new EventTarget();

/**
 * @param {Topic[]} topics
 * @param {() => void} listener
 */
export function on(topics, listener) {
  for (const topic of topics) bus.addEventListener(topic, listener);
}

/** @param {Topic[]} topics `wanted` has the server asked at once. */
export function emit(...topics) {
  for (const topic of topics) bus.dispatchEvent(new Event(topic));
}

/** @param {string | null} id */
export function choose(id) {
  Object.assign(state, { chosen: id, form: null, tool: null, sketch: [] });
  emit("choice", "wanted");
}

/** @param {Tool | null} tool */
export function useTool(tool) {
  state.tool = tool;
  emit("choice");
}

/**
 * @param {number | null} time
 * @param {number} [rate]
 */
export function seek(time, rate = 0) {
  state.time = time === null ? null : Math.min(Math.max(time, 0), state.status?.head ?? 0);
  state.rate = rate;
  emit("wanted");
}

export function isUnderWay() {
  return state.status?.phase === "running" || state.status?.phase === "paused";
}

export function isSetup() {
  return state.status?.phase === "setup";
}

export function takesOrders() {
  return Boolean(state.status?.hosted) && (isSetup() || isUnderWay());
}

/**
 * @param {Task} task
 * @param {number} time
 * @returns {[state: string, reason: string]}
 */
export function progress(task, time) {
  const report = task.reports.findLast(([then]) => then <= time);
  return report ? [report[1], report[2]] : ["waiting", ""];
}

/**
 * Whether it is under way or still to come.
 * @param {Task} task
 * @param {number} time
 */
export function isOpen(task, time) {
  return ["waiting", "started"].includes(progress(task, time)[0]);
}

/**
 * A unit, and those above it.
 * @param {string | null} id
 */
export function chainOfCommand(id) {
  const chain = [];
  for (let unit = state.units.get(id ?? ""); unit; unit = state.units.get(unit.superior ?? "")) chain.push(unit.id);
  return chain;
}
