// The map's tiles, which the server draws. A coarser one stands in until each has come.

import { request } from "../api.js";
import { emit, state } from "../state.js";
import { toPlane, toScreen, view } from "./view.js";

const SIDE = 256;
const LEVELS = { finest: -1, coarsest: 12 };
const KEPT = 400;
/** More would keep the page's other questions waiting. */
const AT_ONCE = 3;
const RETRY_MS = 1000;

/** @type {Map<string, ImageBitmap>} The least lately drawn comes first. */
const cache = new Map();
/** @type {Set<string>} */
const loading = new Set();

/** @typedef {{level: number, x: number, y: number}} Tile */

/** @param {Tile} tile */
const keyOf = ({ level, x, y }) => `${state.status?.theatre.id} ${state.layers.backdrop} ${level} ${x} ${y}`;

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {boolean} Whether every tile was there.
 */
export function drawTiles(context) {
  const wanted = Math.round(Math.log2(view.metres / devicePixelRatio) - 0.15);
  const level = Math.min(Math.max(wanted, LEVELS.finest), LEVELS.coarsest);
  const metres = SIDE * 2 ** level;
  const [[west, north], [east, south]] = [toPlane([0, 0]), toPlane([view.width, view.height])];
  /** @type {Tile[]} */
  const missing = [];
  for (let y = Math.floor(south / metres); y * metres < north; y++) {
    for (let x = Math.floor(west / metres); x * metres < east; x++) {
      if (!cache.has(keyOf({ level, x, y }))) missing.push({ level, x, y });
      drawBest(context, { level, x, y });
    }
  }
  const away = (/** @type {Tile} */ { x, y }) => Math.hypot((x + 0.5) * metres - view.x, (y + 0.5) * metres - view.y);
  const next = missing.filter((tile) => !loading.has(keyOf(tile))).sort((a, b) => away(a) - away(b));
  next.slice(0, AT_ONCE - loading.size).forEach(load);
  return missing.length === 0;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Tile} tile
 */
function drawBest(context, { level, x, y }) {
  const metres = SIDE * 2 ** level;
  const [left, top] = toScreen([x * metres, (y + 1) * metres]).map(Math.round);
  const [right, bottom] = toScreen([(x + 1) * metres, y * metres]).map(Math.round);
  for (let up = 0; up <= 5; up++) {
    const key = keyOf({ level: level + up, x: x >> up, y: y >> up });
    const image = cache.get(key);
    if (!image) continue;
    cache.delete(key);
    cache.set(key, image);
    const [part, last] = [SIDE >> up, 2 ** up - 1];
    context.drawImage(
      image,
      (x & last) * part,
      (last - (y & last)) * part,
      part,
      part,
      left,
      top,
      right - left,
      bottom - top,
    );
    return;
  }
}

/** @param {Tile} tile */
async function load(tile) {
  const key = keyOf(tile);
  loading.add(key);
  try {
    const response = await request("tile", { ...tile, backdrop: state.layers.backdrop });
    cache.set(key, await createImageBitmap(await response.blob()));
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  loading.delete(key);
  for (const [old, image] of [...cache].slice(0, -KEPT)) {
    cache.delete(old);
    image.close();
  }
  emit("redraw");
}
