// Keeps the state up to date. It asks one thing at a time, so a slow page only sees fewer moments.

/** @import { Board, Moment } from "./types.js" */
import { ask } from "./api.js";
import { byId } from "./dom.js";
import { choose, emit, isUnderWay, on, state } from "./state.js";

const MOVING_MS = 100;
const STILL_MS = 300;
const RETRY_MS = 1000;
/** While the time moves, the board is fetched no more often than this. */
const BOARD_MS = 700;
/** A shot stays on the map for about so many seconds of real time. */
const SHOT_S = 0.25;

const board = { key: "", revision: "", fetched: 0 };
/** Whether something was wanted since the last question, which makes its answer a jump. */
let isWanted = false;
let wake = () => {};

export async function poll() {
  on(["wanted"], () => {
    isWanted = true;
    wake();
  });
  let last = performance.now();
  for (;;) {
    const [began, isJump] = [performance.now(), isWanted];
    isWanted = false;
    advance(Math.min(began - last, RETRY_MS) / 1000);
    last = began;
    const moment = await fetchMoment(isJump).catch(() => null);
    byId("offline").hidden = moment !== null;
    if (moment) show(moment, isJump);
    const period = moment ? (pace() ? MOVING_MS : STILL_MS) : RETRY_MS;
    if (!(isWanted && moment)) {
      await new Promise((resolve) => {
        wake = () => resolve(null);
        setTimeout(wake, period - (performance.now() - began));
      });
    }
  }
}

/** How fast the time that is shown moves. */
function pace() {
  if (state.time !== null) return Math.abs(state.rate);
  return state.status?.phase === "running" && !state.status.hindrance
    ? (state.status.speed ?? Number.MAX_SAFE_INTEGER)
    : 0;
}

/** @param {number} seconds Of real time. */
function advance(seconds) {
  if (state.time === null || !state.status || !state.rate) return;
  const time = state.time + state.rate * seconds;
  state.time = Math.min(Math.max(time, 0), state.status.head);
  if (time !== state.time) Object.assign(state, { rate: 0, time: time > 0 && isUnderWay() ? null : state.time });
}

/**
 * With the board too, if that has changed.
 * @param {boolean} isJump
 * @returns {Promise<Moment & {board?: Board}>}
 */
async function fetchMoment(isJump) {
  const { picture, time, chosen } = state;
  /** @type {Moment} */
  const moment = await ask("moment", { picture, time, unit: chosen, span: pace() * SHOT_S });
  const { revision, theatre, phase } = moment.status;
  if (!state.status && time === null && (phase === "ended" || phase === "cut_short")) {
    // A run that is over opens at its start.
    state.time = 0;
    return fetchMoment(isJump);
  }
  const key = `${moment.status.picture} ${theatre.id}`;
  const isDue = isJump || !pace() || performance.now() - board.fetched > BOARD_MS;
  if (key === board.key && (revision === board.revision || !isDue)) return moment;
  /** @type {Board} */
  const fresh = await ask("board", { picture });
  Object.assign(board, { key, revision, fetched: performance.now() });
  return { ...moment, board: fresh };
}

/**
 * @param {Moment & {board?: Board}} moment
 * @param {boolean} isJump
 */
function show({ status, scene, detail, board }, isJump) {
  state.status = status;
  const now = performance.now();
  const ms = isJump || !pace() ? 0 : Math.min(now - state.glide.since, RETRY_MS);
  state.glide = { from: state.standings, since: now, ms };
  Object.assign(state, { scene, detail, standings: new Map(scene.units.map((unit) => [unit.id, unit])) });
  if (board) {
    const units = new Map(board.units.map((unit) => [unit.id, unit]));
    Object.assign(state, { board, units, subordinates: Map.groupBy(board.units, (unit) => unit.superior) });
    if (state.chosen && !units.has(state.chosen)) choose(null);
    emit("board");
  }
  emit("moment");
}
