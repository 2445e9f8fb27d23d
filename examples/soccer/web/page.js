// The three modes. To play, the page sends the same packets as any outside player.

/** @import { Point, Scene } from "./field.js" */
import { draw, placeOf } from "./field.js";

const STEP_MS = 50;
const REACH = 1.5;
const PERIODS = ["Pre-game", "First half", "Half time", "Second half"];
const RESTARTS = ["kick-off", "throw-in", "corner", "goal kick", "free kick after offside"];
const MODES = [
  "before the kick-off",
  ...RESTARTS.flatMap((restart) => [`${restart} for left`, `${restart} for right`]),
  "play on",
];

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const visitor = Math.floor(Math.random() * 2 ** 31) + 1;

export const state = {
  mode: "view",
  /** @type {Scene | null} */
  scene: null,
  /** In a replay: the step, and how many of them pass in the time of one. */
  replay: { step: 0, rate: 0 },
  /** @type {Point | "ball" | null} Where the person's player is to run. */
  goal: null,
};

/** @param {string} packet */
function send(packet) {
  fetch(`packet?visitor=${visitor}`, { method: "PUT", body: packet, keepalive: true }).catch(() => {});
}

/** @param {string} mode */
function enter(mode) {
  if (mode === "play") send(`(c p ${byId("side").value})`);
  else if (state.mode === "play") send("(b)");
  Object.assign(state, { mode, goal: null, replay: { step: state.scene?.step ?? 0, rate: 0 } });
  for (const name of ["view", "play", "replay"]) byId(name).ariaPressed = String(name === mode);
  for (const name of ["play", "replay"]) byId(`${name}-controls`).hidden = name !== mode;
}

const mine = () => state.scene?.players.find((player) => player.is_yours);

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {[degrees: number, metres: number]}
 */
function bearing([x, y], [toX, toY]) {
  return [Math.round((Math.atan2(toY - y, toX - x) * 180) / Math.PI), Math.hypot(toX - x, toY - y)];
}

/**
 * @param {Point} place
 * @param {number} [force] With none, the ball just gets there.
 */
function kick(place, force) {
  const [degrees, metres] = bearing(state.scene?.ball ?? place, place);
  send(`(k ${degrees} ${force ?? Math.min(100, metres * 3).toFixed(0)})`);
}

/** @param {Scene} scene */
function steer(scene) {
  const player = mine();
  if (!player || !state.goal) return;
  const [degrees, metres] = bearing(player.at, state.goal === "ball" ? scene.ball : state.goal);
  send(`(d ${degrees} ${Math.min(100, metres * (state.goal === "ball" ? 100 : 25)).toFixed(0)})`);
}

/** @param {number} step */
function clock(step) {
  return new Date(step * STEP_MS).toISOString().slice(11, 19);
}

/** @param {Scene} scene */
function show(scene) {
  state.scene = scene;
  draw(canvas, scene);
  byId("score").textContent = `Left ${scene.goals[0]} : ${scene.goals[1]} Right`;
  byId("status").textContent = `${clock(scene.step)} · ${PERIODS[scene.period]}, ${MODES[scene.mode]}`;
  byId("seat").textContent = mine()
    ? "You have the ring."
    : "You have no player: choose a side with room, and press Play.";
  byId("dropped").textContent = `Packets dropped: ${scene.dropped}`;
  const line = (/** @type {[number, string]} */ [step, text]) =>
    Object.assign(document.createElement("li"), { textContent: `${clock(step).slice(3)} ${text}` });
  byId("notes").replaceChildren(...scene.notes.map(line));
  Object.assign(byId("scrub"), { min: scene.kept[0], max: scene.kept[1], value: state.replay.step });
}

for (const mode of ["view", "play", "replay"]) byId(mode).onclick = () => enter(mode);
byId("side").onchange = () => enter("play");
byId("scrub").oninput = () => Object.assign(state.replay, { step: Number(byId("scrub").value), rate: 0 });
for (const button of byId("replay-controls").querySelectorAll("button")) {
  const { rate = 0, by = 0 } = button.dataset;
  button.onclick = () => Object.assign(state.replay, { step: Math.round(state.replay.step) + +by, rate: +rate });
}
canvas.onclick = (/** @type {MouseEvent} */ event) => Object.assign(state, { goal: placeOf(canvas, event) });
canvas.oncontextmenu = (/** @type {MouseEvent} */ event) => {
  if (state.mode !== "play") return;
  event.preventDefault();
  kick(placeOf(canvas, event));
};
window.onkeydown = (event) => {
  const player = mine();
  if (event.key !== " " || !player || !state.scene) return;
  event.preventDefault();
  state.goal = "ball";
  if (bearing(player.at, state.scene.ball)[1] <= REACH) kick([player.side === "left" ? 50 : -50, 0], 100);
};
window.onpagehide = () => enter("view");

async function poll() {
  for (let last = performance.now(); ; await new Promise((resolve) => setTimeout(resolve, STEP_MS / 2))) {
    const [{ replay }, now, [first, latest]] = [state, performance.now(), state.scene?.kept ?? [0, 0]];
    replay.step = Math.min(Math.max(replay.step + (replay.rate * (now - last)) / STEP_MS, first), latest);
    last = now;
    const step = state.mode === "replay" ? `&step=${Math.round(replay.step)}` : "";
    /** @type {Scene | null} */
    const scene = await fetch(`scene?visitor=${visitor}${step}`).then(
      (response) => response.json(),
      () => null,
    );
    if (!scene) byId("status").textContent = "The match does not answer.";
    if (scene && scene.step !== state.scene?.step && state.mode === "play") steer(scene);
    if (scene) show(scene);
  }
}

enter("view");
poll();
