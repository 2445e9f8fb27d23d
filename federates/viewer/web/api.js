/** @import { Answer } from "./types.js" */

/** An answer that takes longer than this means that the connection is lost. */
const PATIENCE_MS = 10_000;

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * @param {string} name
 * @param {Query} query
 * @returns {Promise<Response>}
 */
export async function request(name, query) {
  const response = await fetch(url(name, query), { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

/**
 * @template T
 * @param {string} name
 * @param {Query} query
 * @returns {Promise<T>}
 */
export async function ask(name, query) {
  return (await request(name, query)).json();
}

/**
 * It never throws: a failure is an answer too.
 * @param {string} name
 * @param {object} body A file, or anything to send as JSON.
 * @param {Query} [query]
 * @returns {Promise<Answer>}
 */
export async function post(name, body, query = {}) {
  const failure = (/** @type {string} */ message) => ({ is_done: false, message, errors: [], warnings: [] });
  try {
    const response = await fetch(url(name, query), {
      method: "POST",
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    return response.status === 413 ? failure("it is larger than 64 MiB") : await response.json();
  } catch {
    return failure("Sandtable did not answer, so that may not have been done");
  }
}

/**
 * @param {string} name
 * @param {Query} query
 */
function url(name, query) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return `api/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}
