// The losses and the analyst's findings, above the time line.

/** @import { Entry } from "../types.js" */
import { byId, changes, el, fill } from "../dom.js";
import { affiliation, elapsed } from "../format.js";
import { state } from "../state.js";
import { jumpTo } from "./log.js";

const COLOURS = { friendly: "#7cc8f5", hostile: "#ff9088", neutral: "#93dca0" };
/** Findings within so many pixels share a mark. */
const SPACING = 9;
/** A mark's tip lists so many. */
const LISTED = 6;

const hasChanged = changes();

/** @param {number} head The time at the line's end. */
export function showMarks(head) {
  const [canvas, { events }] = [byId("marks", HTMLCanvasElement), state.board];
  if (!hasChanged(events.length, state.status?.picture, Math.round(head / 20), canvas.clientWidth)) return;
  const context = Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight }).getContext("2d");
  if (!context) return;
  const pixel = (/** @type {number} */ time) => Math.round(Math.min(time / head, 1) * (canvas.width - 2));
  /** @type {Entry[][]} */
  const groups = [];
  for (const entry of events) {
    const [[time, force, kind], last] = [entry, groups.at(-1)];
    if (kind === "loss") {
      context.fillStyle = COLOURS[affiliation(force)];
      context.fillRect(pixel(time), 1, 2, 8);
    } else if (kind === "finding" || kind === "violation") {
      if (last && pixel(time) - pixel(last[0][0]) < SPACING) last.push(entry);
      else groups.push([entry]);
    }
  }
  fill(byId("findings"), ...groups.map((group) => mark(group, pixel(group[0][0]))));
}

/**
 * A click leads to the first violation, or else to the first.
 * @param {Entry[]} group
 * @param {number} pixel
 */
function mark(group, pixel) {
  const violation = group.find(([, , kind]) => kind === "violation");
  const lines = group.slice(0, LISTED).map(([time, , , , text]) => `${elapsed(time)} ${text}`);
  const title = [...lines, ...(group.length > LISTED ? [`and ${group.length - LISTED} more`] : [])].join("\n");
  const button = el("button", { type: "button", title, ariaLabel: title, className: violation ? "violation" : "" });
  button.style.left = `${pixel}px`;
  button.onclick = () => jumpTo(violation ?? group[0]);
  return button;
}
