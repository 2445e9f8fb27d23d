import { emit } from "../state.js";

/**
 * Keeps the latest answer to a question that changes faster than it can be answered.
 * @template T
 */
export class Latest {
  /** @type {T | null} */
  value = null;
  #key = "";
  #isBusy = false;

  /** @param {number} restMs The least time between two questions. */
  constructor(restMs) {
    this.restMs = restMs;
  }

  /**
   * Asks, unless it has the answer for that key or is waiting for one. The map is redrawn when it comes.
   * @param {string} key
   * @param {() => Promise<T>} question
   */
  async want(key, question) {
    if (this.#isBusy || key === this.#key) return;
    this.#isBusy = true;
    try {
      this.value = await question();
      this.#key = key;
      emit("redraw");
    } catch {
      // The page says so when the connection is lost, and this is asked again.
    }
    await new Promise((resolve) => setTimeout(resolve, this.restMs));
    this.#isBusy = false;
    emit("redraw");
  }
}
