// Keeps symbols and labels from piling up. What finds no room is left out, or set aside on a leader line.

/** @import { Point } from "../types.js" */

const CELL = 4;
const LINE = 13;
/** @type {Point[]} */
export const [RIGHT, LEFT, BELOW, ABOVE] = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
export const FONT = '600 11px system-ui, "Segoe UI", "Liberation Sans", sans-serif';

/** The parts of the screen that are taken, in this frame. */
export class Room {
  /** @type {Set<number>} */
  #taken = new Set();

  /**
   * Takes a box, unless some of it is taken.
   * @param {Point} middle
   * @param {number} width
   * @param {number} height
   */
  claim([x, y], width, height) {
    const cells = [];
    for (let row = Math.round((y - height / 2) / CELL); row < Math.round((y + height / 2) / CELL); row++) {
      for (let column = Math.round((x - width / 2) / CELL); column < Math.round((x + width / 2) / CELL); column++) {
        if (this.#taken.has(row * 4096 + column)) return false;
        cells.push(row * 4096 + column);
      }
    }
    for (const cell of cells) this.#taken.add(cell);
    return true;
  }

  /**
   * The nearest free place for a box, or where it was wanted if there is none.
   * @param {Point} wanted
   * @param {number} width
   * @param {number} height
   * @returns {Point}
   */
  settle([x, y], width, height) {
    const steps = [
      [0, 0],
      [0, -1],
      [0, 1],
      [-1, 0],
      [1, 0],
      [-1, -1],
      [1, -1],
      [-1, 1],
      [1, 1],
      [0, -2],
      [0, 2],
    ];
    const places = steps.map(
      ([right, down]) => /** @type {Point} */ ([x + right * (width + CELL), y + down * (height + CELL)]),
    );
    return places.find((place) => this.claim(place, width, height)) ?? [x, y];
  }

  /**
   * Writes lines beside a place, if there is room on any side of it.
   * @param {CanvasRenderingContext2D} context
   * @param {string[]} lines
   * @param {Point} place
   * @param {number} clearance How far from it.
   * @param {string} ink
   * @param {Point[]} [sides] Those to try, in order.
   */
  label(context, lines, [x, y], clearance, ink, sides = [RIGHT, LEFT, BELOW, ABOVE]) {
    context.font = FONT;
    const widths = lines.map((line) => context.measureText(line).width);
    const [width, height] = [Math.max(...widths), lines.length * LINE];
    for (const [right, down] of sides) {
      /** @type {Point} */
      const middle = [x + right * (clearance + 2 + width / 2), y + down * (clearance + height / 2)];
      if (!this.claim(middle, width + 2, height)) continue;
      lines.forEach((line, index) => {
        write(
          context,
          line,
          [middle[0] + (right * (widths[index] - width)) / 2, middle[1] - height / 2 + (index + 0.5) * LINE],
          ink,
        );
      });
      return;
    }
  }
}

/**
 * Writes text round a point, with a pale edge that lifts it off the map.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Point} middle
 * @param {string} ink
 */
export function write(context, text, [x, y], ink) {
  Object.assign(context, { font: FONT, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { lineWidth: 3, strokeStyle: "#ffffffd8", fillStyle: ink });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
