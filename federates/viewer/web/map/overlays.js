// What lies over the ground and under the units: the grid and a unit's view. And the scale and the cursor's place.

/** @import { Point } from "../types.js" */
import { ask, request } from "../api.js";
import { byId, setText } from "../dom.js";
import { state } from "../state.js";
import { trace } from "./graphics.js";
import { write } from "./labels.js";
import { Latest } from "./latest.js";
import { toPlane, toScreen, view } from "./view.js";

const GRID_INK = "#1c4f7c";
const LONGEST_SCALE_PX = 150;
/** A unit's view is worked out anew when it has moved about this far. */
const SIGHT_STEP_M = 60;

/** @type {Latest<{square: string, lines: {easting: boolean, label: string, points: Point[]}[]}>} */
const grid = new Latest(150);
/** @type {Latest<{unit: string, square: number[], image: ImageBitmap}>} */
const sight = new Latest(500);
/** @type {Latest<{mgrs: string, lat: number, lon: number, height: number | null, cover: string | null}>} */
const probe = new Latest(40);

/** @param {CanvasRenderingContext2D} context */
export function drawGrid(context) {
  const radius = 2 ** (Math.ceil(4 * Math.log2(Math.hypot(view.width, view.height) * view.metres * 0.6)) / 4);
  const [x, y] = [view.x, view.y].map((metres) => (Math.round((metres / radius) * 8) * radius) / 8);
  grid.want(`${state.status?.theatre.id} ${x} ${y} ${radius}`, () => ask("grid", { x, y, radius }));
  const lines = grid.value?.lines ?? [];
  Object.assign(context, { strokeStyle: `${GRID_INK}48`, lineWidth: 1 });
  for (const line of lines) {
    trace(context, line.points);
    context.stroke();
  }
  for (const { easting, label, points } of lines) {
    const [along, across] = easting ? [1, 0] : [0, 1];
    const pixels = points.map(toScreen);
    const next = pixels.findIndex((pixel, index) => index > 0 && pixel[along] > 10 !== pixels[index - 1][along] > 10);
    if (next < 0) continue;
    const [from, to] = [pixels[next - 1], pixels[next]];
    const place = from[across] + ((to[across] - from[across]) * (10 - from[along])) / (to[along] - from[along]);
    if (place > 24) write(context, label, easting ? [place, 10] : [13, place], GRID_INK);
  }
}

/** @param {CanvasRenderingContext2D} context */
export function drawSight(context) {
  const standing = state.standings.get(state.chosen ?? "");
  if (!standing?.left || !state.layers.sight || state.form) return;
  const unit = standing.id;
  sight.want(`${unit} ${standing.left} ${standing.at.map((metres) => Math.round(metres / SIGHT_STEP_M))}`, async () => {
    const response = await request("sight", { unit, time: state.scene.time });
    const square = JSON.parse(response.headers.get("x-square") ?? "[]");
    return { unit, square, image: await createImageBitmap(await response.blob()) };
  });
  if (sight.value?.unit !== unit) return;
  const side = sight.value.square[2] / view.metres;
  context.drawImage(sight.value.image, ...toScreen(sight.value.square), side, side);
}

export function showScale() {
  const most = LONGEST_SCALE_PX * view.metres;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = [5, 2, 1].map((step) => step * power).find((length) => length <= most) ?? power;
  setText(byId("scale-length"), metres < 1000 ? `${metres} m` : `${metres / 1000} km`);
  byId("scale-bar").style.width = `${Math.round(metres / view.metres)}px`;
}

/** @param {Point | null} pixel */
export function showCursor(pixel) {
  if (pixel) {
    const [x, y] = toPlane(pixel).map(Math.round);
    probe.want(`${x} ${y}`, () => ask("probe", { x, y }));
  }
  const place = pixel && probe.value;
  const degrees = (/** @type {number} */ value, /** @type {string} */ ends) =>
    `${Math.abs(value).toFixed(4)}°${ends[value < 0 ? 1 : 0]}`;
  const parts = place
    ? [
        place.mgrs,
        `${degrees(place.lat, "NS")} ${degrees(place.lon, "EW")}`,
        place.cover && `${place.height} m, ${place.cover}`,
      ]
    : [state.layers.grid && grid.value?.square && `MGRS ${grid.value.square}`];
  setText(byId("cursor"), parts.filter(Boolean).join("   ·   "));
}
