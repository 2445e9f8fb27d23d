// The enemy as one side believes it to be: what it has seen, and what it has been told.

/** @import { Contact, Point } from "../types.js" */
/** @import { Room } from "./labels.js" */
import { affiliation } from "../format.js";
import { state } from "../state.js";
import { settle, showsVehicles, stamp } from "./forces.js";
import { INKS, UNIT_PX, unitSprite, VEHICLE_PX, vehicleSprite } from "./symbols.js";
import { isOnScreen, toScreen } from "./view.js";

/** Contacts within so many pixels of each other are one symbol. */
const GROUP_PX = 50;
/** A contact that has been out of sight for so many seconds is drawn as in doubt. */
const STALE_S = 60;
/** The function code that goes with each glyph. */
const SYMBOLS = ["UCA", "UCIZ", "US", "UCI", ""];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Room} room
 * @returns {() => void} Writes their names, once every symbol has its place.
 */
export function drawEnemies(context, room) {
  // Each side keeps its shape and colour in every picture.
  const force = affiliation(state.status?.picture ?? 0) === "hostile" ? 1 : 2;
  /** @type {[string[], Point][]} */
  const labels = [];
  /** @type {(symbol: string, dashed: boolean, place: Point, lines: string[]) => void} */
  const draw = (symbol, dashed, place, lines) => {
    if (!isOnScreen(place, 60)) return;
    const at = settle(context, place, room);
    stamp(context, unitSprite({ force, symbol, echelon: 0, ground: true }, { dashed }), at, UNIT_PX);
    labels.push([lines.filter(Boolean), at]);
  };
  for (const { at, glyph, age, destroyed } of state.scene.contacts.filter((it) => it.destroyed || showsVehicles())) {
    context.globalAlpha = age > STALE_S && !destroyed ? 0.45 : 1;
    stamp(context, vehicleSprite(force, destroyed ? 4 : glyph, null, destroyed ? 2 : 0), toScreen(at), VEHICLE_PX);
  }
  context.globalAlpha = 1;
  for (const { at, members } of groups()) {
    const age = Math.min(...members.map((it) => it.age));
    const counts = [...Map.groupBy(members, (it) => it.name)].map(([name, all]) => `${all.length} × ${name}`);
    const lines = [...counts, ago(age)].filter(Boolean);
    if (showsVehicles()) labels.push([lines, at]);
    else draw(SYMBOLS[Math.min(...members.map((it) => it.glyph))], age > STALE_S, at, lines);
  }
  for (const { at, suspected, age, text } of state.scene.beliefs) {
    const since = ago(age ?? 0);
    draw("", suspected || Boolean(since), toScreen(at), [suspected ? "Suspected" : "Reported", text, since]);
  }
  return () => {
    for (const [lines, at] of labels) room.label(context, lines, at, 20, INKS[affiliation(force)]);
  };
}

/** @param {number} seconds */
function ago(seconds) {
  return seconds > STALE_S ? `${Math.round(seconds / 60)} min ago` : "";
}

function groups() {
  /** @type {{at: Point, members: Contact[]}[]} */
  const found = [];
  for (const contact of state.scene.contacts.filter((it) => !it.destroyed)) {
    const [x, y] = toScreen(contact.at);
    if (!isOnScreen([x, y], 60)) continue;
    const group = found.find(({ at }) => Math.hypot(at[0] - x, at[1] - y) < GROUP_PX);
    if (group) {
      const count = group.members.push(contact);
      group.at = [group.at[0] + (x - group.at[0]) / count, group.at[1] + (y - group.at[1]) / count];
    } else found.push({ at: [x, y], members: [contact] });
  }
  return found;
}
