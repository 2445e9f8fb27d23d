// Which part of the plane is on the screen.

/** @import { Point } from "../types.js" */
import { emit, state } from "../state.js";

const NEAREST_M = 0.25;
const FARTHEST_M = 1500;
/** The least that a fitted view spans, in metres. */
const LEAST_SPAN_M = 5000;

/** The middle, the metres to a pixel, and the size in pixels. */
export const view = { x: 0, y: 0, metres: 30, width: 1, height: 1 };

/**
 * @param {Point | number[]} point
 * @returns {Point}
 */
export function toScreen([x, y]) {
  return [(x - view.x) / view.metres + view.width / 2, (view.y - y) / view.metres + view.height / 2];
}

/**
 * @param {Point} pixel
 * @returns {Point}
 */
export function toPlane([left, top]) {
  return [view.x + (left - view.width / 2) * view.metres, view.y - (top - view.height / 2) * view.metres];
}

/**
 * @param {Point} pixel
 * @param {number} margin
 */
export function isOnScreen([left, top], margin) {
  return left > -margin && top > -margin && left < view.width + margin && top < view.height + margin;
}

/**
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  view.x -= right * view.metres;
  view.y += down * view.metres;
  emit("redraw");
}

/**
 * @param {number} factor Above one to come nearer.
 * @param {Point} [pixel] What stays where it is.
 */
export function zoom(factor, pixel = [view.width / 2, view.height / 2]) {
  const point = toPlane(pixel);
  view.metres = Math.min(Math.max(view.metres / factor, NEAREST_M), FARTHEST_M);
  const [left, top] = toScreen(point);
  pan(pixel[0] - left, pixel[1] - top);
}

/**
 * Pans no further than it takes to have a point well in view.
 * @param {Point | undefined} point
 */
export function bringIntoView(point) {
  if (!point || isOnScreen(toScreen(point), -70)) return emit("redraw");
  const [left, top] = toScreen(point);
  /** @type {(pixel: number, size: number) => number} */
  const inwards = (pixel, size) => Math.min(Math.max(pixel, size / 5), size * 0.8) - pixel;
  pan(inwards(left, view.width), inwards(top, view.height));
}

/** Shows every ground unit, where it is going and the known enemy or, if there is none, all of the terrain. */
export function fit() {
  const units = state.scene.units.filter((unit) => state.units.get(unit.id)?.ground);
  const enemies = [...state.scene.contacts, ...state.scene.beliefs];
  const graphics = state.board.tasks
    .flatMap((task) => task.graphics)
    .filter((it) => ["route", "objective"].includes(it.kind));
  const points = [...[...units, ...enemies].map((it) => it.at), ...graphics.flatMap((graphic) => graphic.points)];
  const [width, height] = state.status?.theatre.size ?? [20_000, 20_000];
  const margin = points.length ? 120 : 0;
  if (!points.length) points.push([-width / 2, -height / 2], [width / 2, height / 2]);
  const [[west, east], [south, north]] = [0, 1].map((axis) =>
    points.reduce(([low, high], it) => [Math.min(low, it[axis]), Math.max(high, it[axis])], [Infinity, -Infinity]),
  );
  const metres = (/** @type {number} */ span, /** @type {number} */ pixels) =>
    Math.max(span, LEAST_SPAN_M) / Math.max(pixels - margin, 100);
  [view.x, view.y] = [(west + east) / 2, (south + north) / 2];
  view.metres = Math.max(metres(east - west, view.width), metres(north - south, view.height));
  zoom(1);
}
