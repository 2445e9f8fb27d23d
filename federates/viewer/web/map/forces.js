// Own units and their vehicles, fire and wrecks.

/** @import { Point, Standing, Unit } from "../types.js" */
/** @import { Room } from "./labels.js" */
import { affiliation, COMPANY, shorten } from "../format.js";
import { chainOfCommand, state } from "../state.js";
import { drawCrowd } from "./crowd.js";
import { INKS, UNIT_PX, unitSprite, VEHICLE_PX, vehicleSprite } from "./symbols.js";
import { isOnScreen, toScreen, view } from "./view.js";

/** Vehicles stand 50 m apart, and so do not cover each other from this many metres to a pixel. */
const VEHICLES_FROM_M = 3.6;
/** A unit opens once its subordinates spread over about so many pixels each. */
const OPENING_PX = 25;
/** With more platoons than this open into vehicles on the screen, none is named. */
const MOST_NAMED = 120;
/** More vehicles than this are drawn as a crowd. */
const MOST_STAMPED = 1000;
export const SYMBOL_BOX = /** @type {const} */ ([32, 36]);

/** @type {{id: string, at: Point, radius: number}[]} What can be clicked, as last drawn. */
export const targets = [];

export function showsVehicles() {
  return state.layers.level === "vehicle" || (state.layers.level === "auto" && view.metres <= VEHICLES_FROM_M);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {ImageBitmap} sprite
 * @param {Point} pixel
 * @param {number} size
 */
export function stamp(context, sprite, [x, y], size) {
  context.drawImage(sprite, Math.round(x - size / 2), Math.round(y - size / 2), size, size);
}

/** @type {(to: number[], from: number[] | undefined, share: number) => Point} */
function between(to, from, share) {
  return toScreen(from ? [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share] : to);
}

/**
 * The units to draw: each chain of command, opened as far as the zoom allows.
 * @returns {[Unit, Standing][]}
 */
function visible() {
  const [level, above] = [state.layers.level, chainOfCommand(state.chosen).slice(1)];
  /** @type {(unit: Unit) => [Unit, Standing][]} */
  const open = (unit) => {
    const standing = state.standings.get(unit.id);
    const parts = state.subordinates.get(unit.id);
    if (!standing || !parts) return standing ? [[unit, standing]] : [];
    const offsets = parts
      .map(({ id }) => state.standings.get(id))
      .map((it) => (it?.left || !it?.all ? it?.at : null) ?? standing.at);
    const spread = offsets.reduce(
      (most, [x, y]) => Math.max(most, Math.hypot(x - standing.at[0], y - standing.at[1])),
      0,
    );
    const byZoom = spread / view.metres > OPENING_PX * Math.sqrt(parts.length) || showsVehicles();
    const isOpen = level === "auto" ? byZoom || above.includes(unit.id) : level !== "company" || unit.echelon > COMPANY;
    return isOpen ? parts.flatMap(open) : [[unit, standing]];
  };
  return (state.subordinates.get(null) ?? []).flatMap(open);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Room} room
 * @param {number} share How far the units have glided, from 0 to 1.
 * @returns {() => void} Writes their names, once every symbol has its place.
 */
export function drawUnits(context, room, share) {
  targets.length = 0;
  /** @type {{unit: Unit, standing: Standing, at: Point, isOpen: boolean}[]} */
  const drawn = [];
  /** @type {[ImageBitmap, Point][]} */
  const vehicles = [];
  for (const [unit, standing] of visible()) {
    const before = state.glide.from.get(unit.id);
    const at = between(standing.at, before?.at, share);
    // A destroyed unit is its wrecks.
    if (!isOnScreen(at, 200) || (standing.all && !standing.left && unit.id !== state.chosen)) continue;
    const isOpen = showsVehicles() && standing.vehicles.length > 0;
    if (isOpen) vehicles.push(...placeVehicles(context, unit, standing, before, share));
    drawn.push({ unit, standing, isOpen, at: isOpen ? at : drawSymbol(context, unit, standing, at, room) });
  }
  if (vehicles.length > MOST_STAMPED) drawCrowd(context, vehicles);
  else for (const [sprite, at] of vehicles) stamp(context, sprite, at, VEHICLE_PX);
  const named = drawn.length > MOST_NAMED ? drawn.filter((it) => !it.isOpen) : drawn;
  if (named.some((it) => it.isOpen)) for (const { at } of targets) room.claim(at, 12, 12);
  return () => {
    for (const { unit, standing, at, isOpen } of named.sort(
      (a, b) => +(b.unit.id === state.chosen) - +(a.unit.id === state.chosen),
    )) {
      const lines = [shorten(unit.name, 20), ...(standing.all && !isOpen ? [`${standing.left}/${standing.all}`] : [])];
      room.label(context, lines, at, isOpen ? 16 : 20, INKS[affiliation(unit.force)]);
    }
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Unit} unit
 * @param {Standing} standing
 * @param {Standing | undefined} before
 * @param {number} share
 * @returns {[ImageBitmap, Point][]} What is left to draw, over the halos of the chosen.
 */
function placeVehicles(context, { id, force }, standing, before, share) {
  const isChosen = state.chosen !== null && chainOfCommand(id).includes(state.chosen);
  return standing.vehicles.map((vehicle) => {
    const at = between(
      vehicle,
      before?.vehicles.find((it) => it[5] === vehicle[5]),
      share,
    );
    if (isChosen) halo(context, at, 11);
    targets.push({ id, at, radius: 10 });
    return [vehicleSprite(force, vehicle[3], vehicle[2], vehicle[4]), at];
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Unit} unit
 * @param {Standing} standing
 * @param {Point} place
 * @param {Room} room
 * @returns {Point} Where it found room.
 */
function drawSymbol(context, unit, { left, all, fired_upon }, place, room) {
  const at = settle(context, place, room);
  if (unit.id === state.chosen) halo(context, at, 25);
  stamp(context, unitSprite(unit), at, UNIT_PX);
  const [x, y] = [Math.round(at[0]) - 14, Math.round(at[1]) + (affiliation(unit.force) === "hostile" ? 17 : 13)];
  if (all) {
    context.fillStyle = "#11161a";
    context.fillRect(x - 1, y - 1, 30, 5);
    context.fillStyle = left >= 0.9 * all ? "#58d068" : left >= 0.6 * all ? "#ffd23e" : "#ff5a4a";
    context.fillRect(x, y, (28 * left) / all, 3);
  }
  if (fired_upon) burst(context, [at[0] - 16, at[1] - 13], 8);
  targets.push({ id: unit.id, at, radius: 20 });
  return at;
}

/**
 * Finds room for a symbol, and draws a leader line if that is not where it belongs.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} place
 * @param {Room} room
 */
export function settle(context, place, room) {
  const at = room.settle(place, ...SYMBOL_BOX);
  if (at[0] !== place[0] || at[1] !== place[1]) {
    Object.assign(context, { strokeStyle: "#11161a", fillStyle: "#11161a", lineWidth: 1 });
    context.stroke(new Path2D(`M${place}L${at}`));
    context.fillRect(place[0] - 1.5, place[1] - 1.5, 3, 3);
  }
  return at;
}

/** @type {(context: CanvasRenderingContext2D, pixel: Point, radius: number) => void} */
function halo(context, pixel, radius) {
  context.beginPath();
  context.arc(...pixel, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: "#fff7c0c0", strokeStyle: "#9a6a00", lineWidth: 1.5 });
  context.fill();
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, pixel: Point, radius: number) => void} */
export function burst(context, [x, y], radius) {
  context.beginPath();
  for (let tip = 0; tip < 16; tip++) {
    const [length, angle] = [tip % 2 ? radius * 0.45 : radius, (tip * Math.PI) / 8];
    context.lineTo(x + length * Math.cos(angle), y + length * Math.sin(angle));
  }
  context.closePath();
  Object.assign(context, { fillStyle: "#ffb020", strokeStyle: "#8a3000", lineWidth: 1 });
  context.fill();
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context */
export function drawFire(context) {
  for (const wreck of state.scene.wrecks)
    stamp(context, vehicleSprite(wreck[2], 4, null, 2), toScreen(wreck), VEHICLE_PX);
  for (const { from, to, hit } of state.scene.shots) {
    if (from) {
      Object.assign(context, { strokeStyle: "#e86a00", lineWidth: 1.4 });
      context.stroke(new Path2D(`M${toScreen(from)}L${toScreen(to)}`));
    }
    burst(context, toScreen(to), hit ? 9 : 5);
  }
}
