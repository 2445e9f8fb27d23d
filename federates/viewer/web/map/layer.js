// A drawing that is kept from frame to frame, and only shifted while the map is panned.

import { toScreen, view } from "./view.js";

/** It is drawn so many pixels beyond each edge of the screen. */
const MARGIN = 128;

export class Layer {
  #canvas = document.createElement("canvas");
  #key = "";
  /** The point in its middle. */
  #middle = [0, 0];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} content Changes whenever `draw` would draw something else.
   * @param {(context: CanvasRenderingContext2D) => void} draw
   */
  show(context, content, draw) {
    const key = `${view.metres} ${view.width} ${view.height} ${devicePixelRatio} ${content}`;
    if (key !== this.#key || this.#shift().some((pixels) => Math.abs(pixels) > MARGIN)) {
      [this.#key, this.#middle] = [key, [view.x, view.y]];
      const [width, height] = [view.width, view.height].map((side) =>
        Math.ceil((side + 2 * MARGIN) * devicePixelRatio),
      );
      const own = /** @type {CanvasRenderingContext2D} */ (
        Object.assign(this.#canvas, { width, height }).getContext("2d")
      );
      own.scale(devicePixelRatio, devicePixelRatio);
      own.translate(MARGIN, MARGIN);
      draw(own);
    }
    const [left, top] = this.#shift().map((pixels) => Math.round((pixels - MARGIN) * devicePixelRatio));
    context.save();
    context.resetTransform();
    context.drawImage(this.#canvas, left, top);
    context.restore();
  }

  #shift() {
    const [left, top] = toScreen(this.#middle);
    return [left - view.width / 2, top - view.height / 2];
  }
}
