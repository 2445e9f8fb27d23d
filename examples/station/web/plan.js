// Draws the station from above. Places are in metres, with y up.

/** @typedef {[number, number]} Point */
/** @typedef {{at: Point, radius: number}} Disc */
/** @typedef {{at: Point, action: string, target: string, status: string}} Thing */

/**
 * @typedef {object} Plan
 * @property {string[]} agents The robot is the first.
 * @property {string[]} tools
 * @property {{name: string, corners: [Point, Point]}[]} modules
 * @property {{name: string, at: Point}[]} waypoints
 * @property {Disc[]} hatches
 * @property {(Disc & {wind: Point})[]} fans
 * @property {(Disc & {name: string, is_transparent: boolean})[]} fittings
 */

const PIXELS_A_METRE = 30;
/** The place at the top left. */
const [WEST, NORTH] = [-1.5, 11];
/** For a tool, and for each agent. They differ, as agents often meet. */
const LABEL_HEIGHTS = [-0.45, -0.7, 0.65, 1.1];
const FLOOR = "#26323e";

/**
 * @param {HTMLCanvasElement} canvas
 * @param {MouseEvent} event
 * @returns {Point}
 */
export function placeOf(canvas, { offsetX, offsetY }) {
  const metres = canvas.width / canvas.clientWidth / PIXELS_A_METRE;
  return [WEST + offsetX * metres, NORTH - offsetY * metres];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Plan} plan
 * @param {Record<string, Thing>} things
 */
export function draw(canvas, plan, things) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(at: Point) => Point} */
  const pixel = ([x, y]) => [(x - WEST) * PIXELS_A_METRE, (NORTH - y) * PIXELS_A_METRE];
  /** @type {(at: Point, radius: number, colour: string) => void} */
  const disc = (at, radius, colour) => {
    pen.beginPath();
    pen.arc(...pixel(at), radius * PIXELS_A_METRE, 0, 2 * Math.PI);
    pen.fillStyle = colour;
    pen.fill();
  };
  /** @type {(text: string, at: Point, above: number, colour: string) => void} */
  const label = (text, [x, y], above, colour) => {
    Object.assign(pen, { fillStyle: colour, strokeStyle: "#10151b", lineWidth: 3, lineJoin: "round" });
    pen.strokeText(text, ...pixel([x, y + above]));
    pen.fillText(text, ...pixel([x, y + above]));
  };
  Object.assign(pen, { fillStyle: "#06090d", font: "13px sans-serif", textAlign: "center", textBaseline: "middle" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (const { corners } of plan.modules) {
    const [[left, bottom], [right, top]] = corners.map(pixel);
    Object.assign(pen, { fillStyle: FLOOR, strokeStyle: "#a9b6c2", lineWidth: 3 });
    pen.fillRect(left, top, right - left, bottom - top);
    pen.strokeRect(left, top, right - left, bottom - top);
  }
  for (const { at, radius } of plan.hatches) disc(at, radius, FLOOR);
  for (const { at, radius, wind } of plan.fans) {
    disc(at, radius, "#5eb1ff22");
    label(wind[1] ? "fan ↑" : "fan →", at, 0, "#5eb1ff");
  }
  for (const { name, at, radius, is_transparent } of plan.fittings) {
    disc(at, radius, is_transparent ? "#b8f1ff33" : "#7a6a55");
    label(name, at, 0, "#8796a4");
  }
  for (const { name, at } of plan.waypoints) {
    disc(at, 0.08, "#667585");
    if (!name.includes(".")) label("power", at, 0, "#7ee2a8");
  }
  for (const { name, corners } of plan.modules)
    label(name, [(corners[0][0] + corners[1][0]) / 2, corners[0][1]], 0.35, "#8796a4");
  for (const [name, { at, action, target }] of Object.entries(things).reverse()) {
    const colour = action ? (name === plan.agents[0] ? "#ff7a70" : "#e8edf2") : "#f2c14e";
    disc(at, action ? 0.35 : 0.16, colour);
    label(action ? `${name}: ${action} ${target}` : name, at, LABEL_HEIGHTS[plan.agents.indexOf(name) + 1], colour);
  }
}
