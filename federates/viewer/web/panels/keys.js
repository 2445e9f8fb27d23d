// The keyboard. The help dialog lists the same.

import { fit, zoom } from "../map/view.js";
import { choose, isSetup, seek, state, useTool } from "../state.js";
import { showPicture } from "./header.js";
import { beginOrder } from "./inspector.js";
import { changeSpeed, jumpToEvent, playBackwards, skip, step, togglePlay } from "./transport.js";

/** @type {Record<string, () => unknown>} */
const KEYS = {
  " ": () => isSetup() || togglePlay(),
  ".": step,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  arrowleft: () => skip(-60),
  arrowright: () => skip(60),
  "[": () => jumpToEvent(-1),
  "]": () => jumpToEvent(1),
  b: playBackwards,
  l: () => seek(null),
  z: () => zoom(1.6),
  x: () => zoom(1 / 1.6),
  f: fit,
  o: beginOrder,
  1: () => showPicture(0),
  2: () => showPicture(state.status?.sides[0]?.force ?? 0),
  3: () => showPicture(state.status?.sides[1]?.force ?? 0),
  backspace: () => state.tool?.undo?.(),
  escape: () => (state.form ? choose(state.chosen) : state.tool ? useTool(null) : choose(null)),
};

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const [target, key] = [/** @type {Element} */ (event.target), event.key.toLowerCase()];
    const isTyping = target.matches("input:not([type=range], [type=checkbox]), select") && key !== "escape";
    // Someone who has come to a control by the keyboard presses it with Space.
    const isPressing = key === " " && target.matches("button, input");
    if (
      !KEYS[key] ||
      isTyping ||
      isPressing ||
      event.ctrlKey ||
      event.metaKey ||
      document.querySelector("dialog[open]")
    )
      return;
    event.preventDefault();
    KEYS[key]();
  });
  // What was clicked lets go of the keyboard, or Space would press it again.
  document.addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest("button, input[type=range], input[type=checkbox]");
    if (event.detail > 0 && control instanceof HTMLElement) control.blur();
  });
  document.addEventListener("change", (event) => {
    if (event.target instanceof HTMLSelectElement && event.target.matches(":hover")) event.target.blur();
  });
}
