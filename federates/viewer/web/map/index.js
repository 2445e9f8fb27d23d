// The map: draws a frame whenever something has changed or is gliding.

import { byId, setText } from "../dom.js";
import { emit, isSetup, on, state } from "../state.js";
import { drawEnemies } from "./enemies.js";
import { drawFire, drawUnits } from "./forces.js";
import { drawGraphics } from "./graphics.js";
import { Room } from "./labels.js";
import { drawGrid, drawSight, showCursor, showScale } from "./overlays.js";
import { cursor, listen } from "./pointer.js";
import { drawTiles } from "./tiles.js";
import { fit, toPlane, view, zoom } from "./view.js";

const OFF_THE_MAP = "#cdd0d0";
const canvas = byId("map", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
let isScheduled = false;

export function startMap() {
  listen(canvas);
  new ResizeObserver(resize).observe(canvas);
  on(["moment", "board", "choice", "redraw"], schedule);
  let fitted = "";
  on(["moment"], () => {
    // While units are placed one by one, the map stays where the user has it.
    const key = `${state.status?.theatre.id} ${state.scene.units.length > 0 || isSetup()}`;
    if (key !== fitted) fit();
    fitted = key;
    byId("backdrop-choice").hidden = !state.status?.backdrop;
  });
  byId("zoom-in").onclick = () => zoom(1.6);
  byId("zoom-out").onclick = () => zoom(1 / 1.6);
  byId("zoom-fit").onclick = fit;
  const level = byId("level", HTMLSelectElement);
  level.onchange = () => setLayer({ level: level.value });
  for (const name of ["graphics", "grid", "backdrop"]) {
    const box = byId(`layer-${name}`, HTMLInputElement);
    box.onchange = () => setLayer({ [name]: box.checked });
  }
  resize();
}

/** @param {Partial<typeof state.layers>} change */
export function setLayer(change) {
  Object.assign(state.layers, change);
  emit("redraw");
}

/** The middle stays in the middle. But nothing slides from under the pointer when a click opens a panel. */
function resize() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  if (cursor.at) [view.x, view.y] = toPlane([width / 2, height / 2]);
  Object.assign(view, { width, height });
  Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
  draw();
}

function schedule() {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    draw();
  });
}

function draw() {
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.fillStyle = OFF_THE_MAP;
  context.fillRect(0, 0, view.width, view.height);
  if (!state.status) return;
  const share = state.glide.ms ? Math.min((performance.now() - state.glide.since) / state.glide.ms, 1) : 1;
  canvas.ariaBusy = String(!drawTiles(context));
  drawSight(context);
  if (state.layers.grid) drawGrid(context);
  const room = new Room();
  const nameGraphics = drawGraphics(context, cursor.at && toPlane(cursor.at));
  drawFire(context);
  for (const name of [drawUnits(context, room, share), drawEnemies(context, room)]) name();
  nameGraphics(room);
  showScale();
  showCursor(cursor.at);
  canvas.classList.toggle("picking", state.tool !== null);
  byId("hint").hidden = !state.tool;
  setText(byId("hint"), state.tool?.hint ?? "");
  if (share < 1) schedule();
}
