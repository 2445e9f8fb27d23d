/** @import { Affiliation } from "./types.js" */

const MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
export const ECHELONS = "Unit Team Squad Section Platoon Company Battalion Regiment Brigade Division Corps".split(" ");
export const PLATOON = 4;
export const COMPANY = 5;

/** @param {number} number */
const two = (number) => String(Math.floor(number)).padStart(2, "0");

/**
 * Such as `H+01:30:05`.
 * @param {number} seconds
 * @param {boolean} [withSeconds]
 */
export function elapsed(seconds, withSeconds = true) {
  return `H+${two(seconds / 3600)}:${two((seconds / 60) % 60)}${withSeconds ? `:${two(seconds % 60)}` : ""}`;
}

/**
 * Such as `150630Z SEP 26`.
 * @param {number} seconds Since 1970.
 */
export function dateTimeGroup(seconds) {
  const date = new Date(seconds * 1000);
  const [day, hour, minute] = [date.getUTCDate(), date.getUTCHours(), date.getUTCMinutes()].map(two);
  return `${day}${hour}${minute}Z ${MONTHS[date.getUTCMonth()]} ${two(date.getUTCFullYear() % 100)}`;
}

/**
 * @param {number} force
 * @returns {Affiliation}
 */
export function affiliation(force) {
  return /** @type {const} */ (["neutral", "friendly", "hostile"])[force % 3];
}

/** @param {string} words */
export function capitalise(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * @param {string} words
 * @param {number} length
 */
export function shorten(words, length) {
  const letters = [...words];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : words;
}
