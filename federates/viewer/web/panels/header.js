// The top bar: the picture, the time, and the dialogs.

import { button, byId, changes, el, field, fill, setText } from "../dom.js";
import { dateTimeGroup, elapsed } from "../format.js";
import { icon, unitSprite, vehicleSprite } from "../map/symbols.js";
import { emit, isUnderWay, on, state, takesOrders } from "../state.js";
import { instruct } from "./notices.js";

const PHASES = {
  setup: "Not started",
  running: "Live",
  paused: "Paused",
  ended: "Replay",
  cut_short: "Replay, cut short",
};
const hasChanged = changes();

export function startHeader() {
  on(["moment"], update);
  byId("save").onclick = () => instruct({ act: "save" });
  byId("show-links").onclick = showLinks;
  byId("show-help").onclick = () => byId("help", HTMLDialogElement).showModal();
  fill(byId("legend"), ...legend());
}

/** @param {number} force Zero for ground truth. */
export function showPicture(force) {
  state.picture = force;
  emit("wanted");
}

function update() {
  if (!state.status) return;
  const { name, instructor, sides, picture, phase, hindrance, start } = state.status;
  const isLookingBack = isUnderWay() && state.time !== null;
  const isWaiting = isUnderWay() && hindrance !== null;
  setText(byId("phase"), isLookingBack ? "Looking back" : isWaiting ? "Waiting" : PHASES[phase]);
  byId("phase").className = `pill ${isLookingBack ? "" : isWaiting ? "paused" : phase}`;
  setText(byId("hindrance"), hindrance ?? "");
  byId("hindrance").hidden = hindrance === null;
  setText(byId("dtg"), start === null ? "" : dateTimeGroup(start + state.scene.time));
  setText(byId("elapsed"), elapsed(state.scene.time));
  if (!hasChanged(name, sides, picture, phase)) return;
  setText(byId("name"), name);
  document.title = [name, "Sandtable"].filter(Boolean).join(" · ");
  const pictures = [...(instructor ? [{ force: 0, name: "" }] : []), ...sides];
  const tab = (/** @type {{force: number, name: string}} */ { force, name }) =>
    button(force ? `${name} picture` : "Ground truth", () => showPicture(force), {
      id: `picture-${force}`,
      ariaPressed: String(force === picture),
    });
  fill(byId("pictures"), ...pictures.map(tab));
  for (const id of ["open-files", "save", "add-unit"]) byId(id).hidden = !(instructor && takesOrders());
  byId("show-links").hidden = !instructor || !sides.length;
}

function showLinks() {
  const row = (/** @type {{name: string, key: string | null}} */ { name, key }) => {
    const input = el("input", { type: "text", readOnly: true, value: new URL(`../${key}/`, location.href).href });
    input.onfocus = () => input.select();
    return field(name, input);
  };
  fill(byId("link-list"), ...(state.status?.sides ?? []).map(row));
  byId("links", HTMLDialogElement).showModal();
}

function legend() {
  /** @type {(force: number, symbol: string, echelon: number, dashed?: boolean) => ImageBitmap} */
  const unit = (force, symbol, echelon, dashed) => unitSprite({ force, symbol, echelon, ground: true }, { dashed });
  /** @type {[ImageBitmap, string][]} */
  const entries = [
    [unit(1, "UCIZ", 5), "Friendly mechanised company"],
    [unit(2, "UCA", 4), "Hostile tank platoon"],
    [unit(3, "UCI", 6), "Neutral infantry battalion"],
    [unit(1, "UCRVA", 4), "Armoured recce platoon"],
    [unit(1, "UCF", 5), "Artillery battery"],
    [unit(2, "", 0, true), "Suspected, or out of sight"],
    [vehicleSprite(1, 0, 45, 0), "Friendly tank, and its heading"],
    [vehicleSprite(2, 1, 270, 1), "Damaged hostile vehicle"],
    [vehicleSprite(2, 4, null, 2), "Wreck"],
  ];
  return entries.map(([sprite, words], index) => {
    const picture = icon(sprite, index < 6 ? 52 : 22);
    picture.style.margin = index < 6 ? "0" : "10px 15px";
    return el("div", { className: "group" }, picture, words);
  });
}
