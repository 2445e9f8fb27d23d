// APP-6 symbols, each drawn once and kept as a sprite.

/** @import { Unit } from "../types.js" */
import { el } from "../dom.js";
import { affiliation } from "../format.js";

const FILLS = { friendly: "#80e0ff", hostile: "#ff8080", neutral: "#aaffaa" };
export const INKS = { friendly: "#0a3f91", hostile: "#b01218", neutral: "#14662a" };
const BLACK = "#11161a";

/** Each frame for the ground, the air and the sea, and half the width and height that an icon may fill. */
const FRAMES = {
  friendly: {
    land: "M-15-10h30v20h-30z",
    air: "M-11 12c0-31 22-31 22 0",
    sea: "M-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0",
    box: [15, 10],
  },
  hostile: {
    land: "M0-15 15 0 0 15-15 0z",
    air: "M-11 12v-14l11-12 11 12v14",
    sea: "M0-15 15 0 0 15-15 0z",
    box: [7.5, 7.5],
  },
  neutral: { land: "M-11-11h22v22h-22z", air: "M-11 11v-22h22v22", sea: "M-11-11h22v22h-22z", box: [11, 11] },
};

const TRACKS = "M-3.5-4h7a4 4 0 0 1 0 8h-7a4 4 0 0 1 0-8z";
const ROTOR = "M-7-4v8l14-8v8z";

/**
 * By the start of a function code; the first that fits counts. Each gives lines, and shapes to fill.
 * @type {[string, (w: number, h: number) => [string, string?]][]}
 */
const ICONS = [
  ["UCIZ", (w, h) => [cross(w, h) + TRACKS]],
  ["UCII", (w, h) => [cross(w, h) + TRACKS]],
  ["UCIM", (w, h) => [`${cross(w, h)}M0 ${-h}v${2 * h}`]],
  ["UCI", (w, h) => [cross(w, h)]],
  ["UCAA", (w, h) => [`M${-w} ${h}L0 ${-h}L${w} ${h}`]],
  ["UCA", () => [TRACKS]],
  ["UCRVA", (w, h) => [`M${-w} ${h}L${w} ${-h}${TRACKS}`]],
  ["UCR", (w, h) => [`M${-w} ${h}L${w} ${-h}`]],
  ["UCF", () => ["", dot(0, 0, 3.5)]],
  ["UCD", (w, h) => [`M${-w} ${h}Q0 ${-h * 0.2} ${w} ${h}`]],
  ["UCE", () => ["M-6 3v-6h12v6M0-3v5"]],
  ["UCV", () => ["", ROTOR]],
  ["UUS", (w, h) => [`M${-w} ${-h}L0 3V-3L${w} ${h}`]],
  ["USM", (w, h) => [`M0 ${-h}v${2 * h}M${-w} 0h${2 * w}`]],
  ["UST", () => [`${dot(0, 0, 5)}M-5 0h10M0-5v10M-3.5-3.5l7 7M3.5-3.5l-7 7`]],
  ["USX", () => ["M-4 0h8M-7-3a3 3 0 0 1 0 6M7-3a3 3 0 0 0 0 6"]],
  ["US", (w, h) => [`M${-w} ${h / 2}h${2 * w}`]],
  ["UH", (w, h) => [`M${-w} ${-h / 2}h${2 * w}`]],
  ["EVAT", () => ["M-6-5v10M6-5v10M-6-3h12M-6 3h12"]],
];

/** From a team to a corps, above a frame's top at zero. */
const ECHELONS = [
  ["", ""],
  [`${dot(0, -4.5, 2.5)}M-4-1.5l8-6`, ""],
  ...[1, 2, 3].map((count) => ["", row(count, 5.5, (x) => dot(x, -4, 1.9))]),
  ...[1, 2, 3].map((count) => [row(count, 4.5, (x) => `M${x} -1.5v-6.5`), ""]),
  ...[1, 2, 3].map((count) => [row(count, 7.5, (x) => `M${x - 3} -2l6-6m-6 0l6 6`), ""]),
];

/** For tanks, other armour, trucks, troops and the rest. */
const GLYPHS = ["M-3-3v6M3-3v6M-3-1.5h6M-3 1.5h6", "M-3-2.5h6v5h-6z", "M-3-2.5v5h6v-5", "M-2.5-2.5l5 5m0-5l-5 5", ""];
const HEADINGS = 16;

/** @type {Map<string | number, ImageBitmap>} */
const sprites = new Map();

/** @type {(w: number, h: number) => string} */
function cross(w, h) {
  return `M${-w} ${-h}L${w} ${h}M${w} ${-h}L${-w} ${h}`;
}

/** @type {(x: number, y: number, radius: number) => string} */
function dot(x, y, radius) {
  return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
}

/** @type {(count: number, gap: number, mark: (x: number) => string) => string} */
function row(count, gap, mark) {
  return Array.from({ length: count }, (_, index) => mark((index - (count - 1) / 2) * gap)).join("");
}

/**
 * @param {string | number} key
 * @param {number} size In pixels, each way.
 * @param {(context: OffscreenCanvasRenderingContext2D) => void} draw With the origin in the middle.
 */
function sprite(key, size, draw) {
  const side = Math.ceil(size * devicePixelRatio);
  const canvas = new OffscreenCanvas(side, side);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(side / size, 0, 0, side / size, side / 2, side / 2);
  draw(Object.assign(context, { lineWidth: 1.4, strokeStyle: BLACK, lineJoin: "round" }));
  // A bitmap is drawn much faster than a canvas, which might have changed.
  const bitmap = canvas.transferToImageBitmap();
  sprites.set(key, bitmap);
  return bitmap;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {string} path
 * @param {string} [fill]
 */
function paint(context, path, fill) {
  if (fill) {
    context.fillStyle = fill;
    context.fill(new Path2D(path));
  }
  context.stroke(new Path2D(path));
}

export const UNIT_PX = 52;
export const VEHICLE_PX = 22;

/**
 * @param {Pick<Unit, "force" | "symbol" | "echelon" | "ground">} unit
 * @param {{dashed?: boolean, ink?: string}} [style] `ink` is for the echelon, which stands outside the frame.
 */
export function unitSprite({ force, symbol, echelon, ground }, { dashed = false, ink = BLACK } = {}) {
  const [side, key] = [affiliation(force), [force % 3, symbol, echelon, ground, dashed, ink].join()];
  return (
    sprites.get(key) ??
    sprite(key, UNIT_PX, (context) => {
      // Of what is not on the ground, the codes of aircraft and of aviation units differ from those of ships.
      const domain = ground || symbol.startsWith("U") ? "land" : /^[CNXS]/.test(symbol) ? "sea" : "air";
      const { box, [domain]: frame } = FRAMES[side];
      context.setLineDash(dashed ? [3, 2.5] : []);
      paint(context, frame, FILLS[side] + (dashed ? "90" : ""));
      context.setLineDash([]);
      const aloft = symbol.startsWith("MH") ? ROTOR : "M0 0l7-4v8zl-7-4v8z";
      const icon = ICONS.find(([start]) => symbol.startsWith(start))?.[1](box[0], box[1]);
      const [lines, shapes = ""] = domain === "air" ? ["", aloft] : (icon ?? [""]);
      paint(context, lines);
      paint(context, shapes, BLACK);
      context.translate(0, side === "hostile" ? -15 : -box[1]);
      Object.assign(context, { strokeStyle: ink, fillStyle: ink, lineWidth: 1.7 });
      context.stroke(new Path2D(ECHELONS[echelon]?.[0]));
      context.fill(new Path2D(ECHELONS[echelon]?.[1]));
    })
  );
}

/**
 * APP-6 frames equipment in a circle if it is friendly, a diamond if hostile and a square if neutral.
 * @param {number} force
 * @param {number} glyph
 * @param {number | null} heading In degrees.
 * @param {number} damage 0 for none, 1 for damaged and 2 for destroyed.
 */
export function vehicleSprite(force, glyph, heading, damage) {
  const turn = heading === null ? HEADINGS : (Math.round((heading / 360) * HEADINGS) + HEADINGS) % HEADINGS;
  const key = (((force % 3) * 5 + glyph) * 3 + damage) * (HEADINGS + 1) + turn;
  return (
    sprites.get(key) ??
    sprite(key, VEHICLE_PX, (context) => {
      const [side, angle] = [affiliation(force), (turn / HEADINGS) * 2 * Math.PI];
      const frame = { friendly: dot(0, 0, 6), hostile: "M0-7.5 7.5 0 0 7.5-7.5 0z", neutral: "M-5.5-5.5h11v11h-11z" }[
        side
      ];
      context.lineWidth = 1.1;
      if (heading !== null) paint(context, `M0 0l${10.5 * Math.sin(angle)} ${-10.5 * Math.cos(angle)}`);
      if (damage === 2) context.scale(0.8, 0.8);
      paint(context, frame, damage === 2 ? "#b9b9b9" : FILLS[side]);
      paint(context, GLYPHS[glyph]);
      Object.assign(context, { lineWidth: 1.7, strokeStyle: damage === 2 ? INKS[side] : BLACK });
      paint(context, ["", "M-7 7 7-7", "M-7 7 7-7M-7-7 7 7"][damage]);
    })
  );
}

/**
 * A copy of a sprite, to put in the page.
 * @param {ImageBitmap} source
 * @param {number} size
 */
export function icon(source, size) {
  const canvas = el("canvas", { className: "icon", width: source.width, height: source.height });
  canvas.getContext("2d")?.drawImage(source, 0, 0);
  Object.assign(canvas.style, { width: `${size}px`, height: `${size}px` });
  return canvas;
}
