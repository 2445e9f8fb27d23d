// Draws a scene. Places are in metres from the centre spot, with y up.

/** @typedef {[number, number]} Point */
/** @typedef {{side: "left" | "right", number: number, at: Point, direction: number, is_yours: boolean}} Player */

/**
 * @typedef {object} Scene
 * @property {number} step
 * @property {[number, number]} kept The first and the last step that can be replayed.
 * @property {number} period
 * @property {number} mode
 * @property {[number, number]} goals
 * @property {Point} ball
 * @property {Player[]} players
 * @property {[number, string][]} notes The latest first, each with its step.
 * @property {number} dropped
 */

const PIXELS_A_METRE = 10;
const SHIRTS = { left: "#f2c14e", right: "#e5484d" };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {MouseEvent} event
 * @returns {Point}
 */
export function placeOf(canvas, event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const metres = canvas.width / PIXELS_A_METRE / width;
  return [(event.clientX - left - width / 2) * metres, (top + height / 2 - event.clientY) * metres];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 */
export function draw(canvas, { players, ball }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(at: Point, radius: number, fill: string | null, from?: number, to?: number) => void} */
  const circle = ([x, y], radius, fill, from = 0, to = 2 * Math.PI) => {
    pen.beginPath();
    pen.arc(x, -y, radius, from, to);
    pen.fillStyle = fill ?? "";
    fill ? pen.fill() : pen.stroke();
  };
  pen.setTransform(PIXELS_A_METRE, 0, 0, PIXELS_A_METRE, canvas.width / 2, canvas.height / 2);
  Object.assign(pen, { fillStyle: "#2c7a3f", strokeStyle: "#ffffffcc", lineWidth: 0.2 });
  Object.assign(pen, { font: "bold 1.4px sans-serif", textAlign: "center", textBaseline: "middle" });
  pen.fillRect(-60, -40, 120, 80);
  circle([0, 0], 9, null);
  for (const end of [-1, 1]) {
    pen.strokeRect(0, -32.5, 50 * end, 65);
    pen.strokeRect(50 * end, -20, -16.5 * end, 40);
    pen.strokeRect(50 * end, -9, -5.5 * end, 18);
    pen.strokeRect(50 * end, -4, 2 * end, 8);
  }
  for (const { side, number, at, direction, is_yours } of players) {
    const facing = (-direction * Math.PI) / 180;
    circle(at, 1.1, SHIRTS[side]);
    circle(at, 1.3, null, facing - 0.6, facing + 0.6);
    if (is_yours) circle(at, 2.2, null);
    pen.fillStyle = "#111";
    pen.fillText(String(number), at[0], 0.1 - at[1]);
  }
  circle(ball, 0.65, "#111");
  circle(ball, 0.5, "#fff");
}
