// Dragging, scrolling and clicking on the map.

/** @import { Point } from "../types.js" */
import { choose, emit, state } from "../state.js";
import { targets } from "./forces.js";
import { pan, toPlane, zoom } from "./view.js";

/** A press that moves no more than this is a click. */
const CLICK_PX = 4;

/** @type {{at: Point | null}} Where the cursor is, while it is over the map. */
export const cursor = { at: null };

/** @param {Point} pixel */
function unitAt([x, y]) {
  return targets.findLast(({ at, radius }) => Math.hypot(at[0] - x, at[1] - y) < radius)?.id ?? null;
}

/** @param {HTMLCanvasElement} canvas */
export function listen(canvas) {
  /** @type {(event: MouseEvent) => Point} */
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  /** @type {{last: Point, travel: number} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = { last: pixelOf(event), travel: 0 };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    cursor.at = pixelOf(event);
    if (press) {
      const [right, down] = [cursor.at[0] - press.last[0], cursor.at[1] - press.last[1]];
      press = { last: cursor.at, travel: press.travel + Math.hypot(right, down) };
      pan(right, down);
    }
    canvas.classList.toggle("over-unit", !press && !state.tool && unitAt(cursor.at) !== null);
    emit("redraw");
  });
  canvas.addEventListener("pointerup", (event) => {
    const isClick = press !== null && press.travel <= CLICK_PX;
    press = null;
    if (isClick && state.tool) state.tool.click(toPlane(pixelOf(event)));
    else if (isClick && !state.form) choose(unitAt(pixelOf(event)));
  });
  canvas.addEventListener("pointerleave", () => {
    [cursor.at, press] = [null, null];
    emit("redraw");
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      zoom(2 ** (-Math.min(Math.max(pixels, -200), 200) / 250), pixelOf(event));
    },
    { passive: false },
  );
}
