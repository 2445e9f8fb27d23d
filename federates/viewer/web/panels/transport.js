// The exercise's clock, which only the instructor moves, and the page's own, for looking back.

import { byId, changes, fill, setText } from "../dom.js";
import { elapsed } from "../format.js";
import { emit, isSetup, isUnderWay, on, seek, state } from "../state.js";
import { entries } from "./log.js";
import { showMarks } from "./marks.js";
import { instruct } from "./notices.js";

const SPEEDS = [1, 2, 5, 10, 30, 60, 120, 300, 1000];
const STEP_S = 10;

const scrub = byId("scrub", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);
const rate = byId("rate", HTMLInputElement);
const hasSpeedChanged = changes();
let isScrubbing = false;

/** Whether the controls are those of the exercise itself. */
const isInCharge = () => Boolean(state.status?.instructor) && state.time === null && (isUnderWay() || isSetup());
const replayRate = () => (rate.valueAsNumber > 0 ? rate.valueAsNumber : 1);

export function startTransport() {
  on(["moment"], update);
  byId("start").onclick = byId("pause").onclick = byId("play").onclick = togglePlay;
  byId("step").onclick = step;
  byId("stop").onclick = () => confirm("End the exercise for everyone?") && instruct({ act: "stop" }, true);
  byId("backward").onclick = playBackwards;
  byId("previous").onclick = () => jumpToEvent(-1);
  byId("next").onclick = () => jumpToEvent(1);
  byId("branch").onclick = branch;
  byId("go-live").onclick = () => seek(null);
  speed.onchange = () => instruct({ act: "speed", speed: Number(speed.value) || null }, true);
  rate.oninput = () => state.rate && seek(state.time, Math.sign(state.rate) * replayRate());
  scrub.oninput = () => seek(scrub.valueAsNumber, state.rate);
  scrub.onpointerdown =
    scrub.onpointerup =
    scrub.onpointercancel =
      (event) => {
        isScrubbing = event.type === "pointerdown";
      };
  for (const tab of byId("tabs").querySelectorAll("button"))
    tab.onclick = () => showTab(tab.ariaPressed === "true" ? "" : tab.dataset.tab);
  showTab("matrix");
}

/** @param {string | undefined} name With none, the panel is folded away. */
function showTab(name) {
  for (const tab of byId("tabs").querySelectorAll("button")) {
    tab.ariaPressed = String(tab.dataset.tab === name);
    byId(tab.dataset.tab ?? "").hidden = tab.dataset.tab !== name;
  }
  emit("choice");
}

export function togglePlay() {
  const { phase, head = 0 } = state.status ?? {};
  if (isInCharge())
    return instruct({ act: phase === "setup" ? "start" : phase === "paused" ? "resume" : "pause" }, true);
  if (isSetup()) return;
  if (state.rate || (state.time === null && isUnderWay())) return seek(state.time ?? head);
  seek(state.scene.time >= head && !isUnderWay() ? 0 : state.scene.time, replayRate());
}

export function playBackwards() {
  if (!isSetup()) seek(state.scene.time, state.rate < 0 ? 0 : -replayRate());
}

export function step() {
  if (isInCharge() && isUnderWay()) instruct({ act: "step", seconds: STEP_S }, true);
  else skip(STEP_S);
}

/** @param {number} seconds */
export function skip(seconds) {
  if (!isSetup() && (state.time !== null || seconds < 0)) seek((state.time ?? state.scene.time) + seconds, state.rate);
}

/** @param {1 | -1} way */
export function changeSpeed(way) {
  const now = isInCharge() ? (state.status?.speed ?? Infinity) : replayRate();
  const next = way > 0 ? SPEEDS.find((it) => it > now) : SPEEDS.findLast((it) => it < now);
  if (!next) return;
  if (isInCharge()) return instruct({ act: "speed", speed: next }, true);
  rate.valueAsNumber = next;
  rate.dispatchEvent(new Event("input"));
}

/**
 * To the nearest that the log's filters let through.
 * @param {1 | -1} way
 */
export function jumpToEvent(way) {
  const [times, now] = [entries().map(([time]) => time), state.time ?? state.scene.time];
  const time = way > 0 ? times.find((it) => it > now) : times.findLast((it) => it < now);
  if (time !== undefined && !isSetup()) seek(time);
}

/** The run is played again up to this moment, which takes a while. */
async function branch() {
  const control = byId("branch", HTMLButtonElement);
  const label = control.textContent;
  Object.assign(control, { disabled: true, textContent: "Branching…" });
  await instruct({ act: "branch", seconds: Math.floor(state.scene.time) });
  Object.assign(control, { disabled: false, textContent: label });
}

function update() {
  if (!state.status) return;
  const { phase, head } = state.status;
  byId("live-controls").hidden = !isInCharge();
  byId("replay-controls").hidden = isInCharge() || isSetup();
  byId("start").hidden = !isSetup();
  for (const id of ["pause", "step", "speed", "stop"]) byId(id).hidden = isSetup();
  byId("branch").hidden = !state.status.branches || isSetup();
  byId("go-live").hidden = !isUnderWay() || state.time === null;
  setText(byId("pause"), phase === "paused" ? "▶ Resume" : "❚❚ Pause");
  setText(byId("play"), state.rate || (state.time === null && isUnderWay()) ? "❚❚ Hold" : "▶ Play");
  byId("backward").ariaPressed = String(state.rate < 0);
  if (hasSpeedChanged(state.status.speed)) showSpeeds(state.status.speed);
  scrub.disabled = isSetup();
  if (!isScrubbing) Object.assign(scrub, { max: Math.ceil(head), value: Math.ceil(state.time ?? head) });
  setText(byId("head"), elapsed(head, false));
  showMarks(head);
}

/** @param {number | null} now */
function showSpeeds(now) {
  const speeds = [...new Set([...SPEEDS, now ?? 1])].sort((a, b) => a - b);
  fill(speed, ...speeds.map((it) => new Option(`${it}×`, String(it))), new Option("Fastest", "0"));
  speed.value = String(now ?? 0);
}
