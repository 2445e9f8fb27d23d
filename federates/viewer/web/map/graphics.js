// The control measures of the orders, the chosen unit's way ahead, and what is being drawn.

/** @import { Graphic, Point } from "../types.js" */
/** @import { Room } from "./labels.js" */
import { affiliation, shorten } from "../format.js";
import { chainOfCommand, progress, state } from "../state.js";
import { ABOVE, BELOW, LEFT, RIGHT } from "./labels.js";
import { Layer } from "./layer.js";
import { INKS } from "./symbols.js";
import { isOnScreen, toScreen } from "./view.js";

const SKETCH_INK = "#8a1fb0";
const ARROW_PX = 10;

/** @type {Record<string, {width: number, dash: number[]}>} */
const STYLES = {
  route: { width: 2, dash: [] },
  objective: { width: 2.2, dash: [] },
  phase_line: { width: 1.8, dash: [] },
  report_line: { width: 1.4, dash: [10, 4, 2, 4] },
  boundary: { width: 3, dash: [] },
  screen: { width: 2, dash: [2, 5] },
};

/** @typedef {Graphic & {ink: string, isPlanned?: boolean, isBold?: boolean}} Shown */

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 */
export function trace(context, points) {
  context.beginPath();
  for (const point of points) context.lineTo(...toScreen(point));
}

const layer = new Layer();
/** @type {WeakMap<Graphic, number>} Graphics with the same points have the same number. */
const numbers = new WeakMap();
/** @type {Map<string, number>} */
const shapes = new Map();

/** @param {Graphic} graphic */
function numberOf(graphic) {
  if (!numbers.has(graphic)) {
    const shape = `${graphic.kind} ${graphic.points}`;
    if (!shapes.has(shape)) shapes.set(shape, shapes.size);
    numbers.set(graphic, shapes.get(shape) ?? 0);
  }
  return numbers.get(graphic);
}

/** Each measure once. A route goes when its task is over, and all of a task's when it is called off. */
function current() {
  const [time, chain] = [state.scene.time, chainOfCommand(state.chosen)];
  /** @type {Map<string, Shown>} */
  const shown = new Map();
  for (const task of state.board.tasks) {
    const [stage] = progress(task, time);
    if (task.issued > time || ["cancelled", "refused"].includes(stage)) continue;
    for (const graphic of task.graphics) {
      const isRoute = graphic.kind === "route";
      if (isRoute && !["waiting", "started"].includes(stage)) continue;
      const key = `${task.force} ${numberOf(graphic)}`;
      const isBold = chain.includes(task.unit) || Boolean(shown.get(key)?.isBold);
      shown.set(key, {
        ...graphic,
        ink: INKS[affiliation(task.force)],
        isPlanned: isRoute && stage === "waiting",
        isBold,
      });
    }
  }
  return shown;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point | null} cursor The point under it.
 * @returns {(room: Room) => void} Writes their names, once the units have had their pick of the room.
 */
export function drawGraphics(context, cursor) {
  const shown = state.layers.graphics ? [...current()] : [];
  const graphics = shown.map(([, graphic]) => graphic);
  const content = shown.map(([key, { isPlanned, isBold }]) => `${key} ${isPlanned} ${isBold}`).join();
  if (content) {
    layer.show(context, content, (kept) => {
      for (const graphic of graphics) draw(kept, graphic);
    });
  }
  Object.assign(context, { strokeStyle: "#11161ab0", lineWidth: 1.3 });
  context.setLineDash([2, 3]);
  for (const route of state.detail?.id === state.chosen ? (state.detail?.routes ?? []) : []) {
    trace(context, route);
    context.stroke();
  }
  context.setLineDash([]);
  for (const graphic of state.sketch) {
    const isActive = graphic.name === "active" && cursor;
    draw(context, {
      ...graphic,
      points: isActive ? [...graphic.points, cursor] : graphic.points,
      ink: SKETCH_INK,
      isBold: true,
    });
    context.fillStyle = SKETCH_INK;
    for (const [x, y] of graphic.points.map(toScreen)) context.fillRect(x - 3, y - 3, 6, 6);
  }
  return (room) => {
    for (const graphic of graphics.filter((it) => it.name)) name(context, graphic, room);
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shown} graphic
 */
function draw(context, { kind, points, ink, isPlanned, isBold }) {
  if (!points.length) return;
  const { width, dash } = STYLES[kind];
  context.save();
  Object.assign(context, {
    strokeStyle: ink,
    fillStyle: `${ink}1c`,
    lineWidth: width + (isBold ? 1 : 0),
    lineJoin: "round",
  });
  context.globalAlpha = isBold ? 1 : kind === "route" ? 0.6 : 0.85;
  context.setLineDash(isPlanned ? [7, 5] : dash);
  trace(context, points);
  if (kind === "objective") {
    context.closePath();
    context.fill();
  }
  context.stroke();
  if (kind === "route") endRoute(context, points.slice(-2).map(toScreen), ink);
  context.restore();
}

/**
 * With an arrowhead or, if it is one point, a ring.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} pixels
 * @param {string} ink
 */
function endRoute(context, [from, to], ink) {
  context.beginPath();
  if (!to) {
    context.arc(...from, ARROW_PX, 0, 2 * Math.PI);
    return context.stroke();
  }
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  for (const [turn, length] of [
    [0, -2],
    [0.45, ARROW_PX],
    [-0.45, ARROW_PX],
  ]) {
    context.lineTo(to[0] - length * Math.cos(angle + turn), to[1] - length * Math.sin(angle + turn));
  }
  context.fillStyle = ink;
  context.fill();
}

/**
 * An area is named at its top, and a line at both ends.
 * @param {CanvasRenderingContext2D} context
 * @param {Shown} graphic
 * @param {Room} room
 */
function name(context, { kind, points, name, ink }, room) {
  const pixels = points.map(toScreen);
  /** @type {(place: Point, sides: Point[]) => unknown} */
  const label = (place, sides) =>
    isOnScreen(place, 0) && room.label(context, [shorten(name, 24)], place, 5, ink, sides);
  if (kind === "objective") {
    const [lefts, tops] = [0, 1].map((axis) => pixels.map((pixel) => pixel[axis]).sort((a, b) => a - b));
    label([(lefts[0] + lefts[lefts.length - 1]) / 2, tops[0]], [ABOVE, BELOW, LEFT, RIGHT]);
    return;
  }
  const [west, east] = [pixels[0], pixels[pixels.length - 1]].sort((a, b) => a[0] - b[0]);
  label(west, [LEFT, ABOVE, BELOW]);
  label(east, [RIGHT, ABOVE, BELOW]);
}
