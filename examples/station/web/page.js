// Whatever a person does here is a command like any other.

/** @import { Plan, Thing } from "./plan.js" */
import { draw, placeOf } from "./plan.js";

const PERIOD_MS = 80;
const LINES_SHOWN = 200;
const PREFIX = "projects.issvre.";

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const ask = async (/** @type {string} */ path) => (await fetch(path)).json();
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

export const state = {
  /** @type {Record<string, Thing>} */
  things: {},
  /** @type {string[]} The latest first. */
  lines: [],
  /** The number of the next line of the log. */
  next: 0,
};

/** @param {string} line */
async function command(line) {
  const response = await fetch("commands", { method: "POST", body: line });
  byId("error").textContent = response.ok ? "" : await response.text();
}

/** @param {Plan} plan */
async function refresh(plan) {
  const [{ time, things, report }, { lines, next }] = await Promise.all([ask("state"), ask(`log?from=${state.next}`)]);
  Object.assign(state, { things, next, lines: [...lines.reverse(), ...state.lines].slice(0, LINES_SHOWN) });
  draw(canvas, plan, things);
  byId("clock").textContent = `${time.toFixed(0)} s`;
  byId("report").textContent = report;
  if (lines.length) byId("log").textContent = state.lines.join("\n");
  const pane = plan.agents.flatMap((name) => [
    Object.assign(document.createElement("h2"), { textContent: `${name}: ${things[name]?.action ?? ""}` }),
    Object.assign(document.createElement("pre"), { textContent: things[name]?.status.replaceAll("=", ": ") }),
  ]);
  byId("status").replaceChildren(...pane);
}

async function poll() {
  /** @type {Plan} */
  const plan = await ask("plan");
  byId("tool").append(...plan.tools.map((tool) => new Option(tool)));
  for (;;) {
    await refresh(plan).catch(() => Object.assign(byId("clock"), { textContent: "The station does not answer." }));
    await new Promise((resolve) => setTimeout(resolve, PERIOD_MS));
  }
}

const isMoving = () => byId("move").ariaPressed === "true";
byId("search").onclick = () => command(`interface|setSettable|0|${PREFIX}PSA|Find|${PREFIX}${byId("tool").value}`);
byId("move").onclick = () => Object.assign(byId("move"), { ariaPressed: String(!isMoving()) });
canvas.onclick = (/** @type {MouseEvent} */ event) => {
  const place = placeOf(canvas, event).map((metres) => metres.toFixed(2));
  if (isMoving()) command(`interface|setSettable|0|${PREFIX}${byId("tool").value}|Position|${place}`);
  byId("move").ariaPressed = "false";
};
byId("console").onsubmit = (event) => {
  event.preventDefault();
  command(byId("line").value);
};
poll();
