// Text only ever enters the page as text nodes, so no name can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!element || (kind && !(element instanceof kind))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (element);
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(text, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, text);
}

/**
 * @param {string} id
 * @param {[string | number, string][]} options Each is a value and its words.
 * @param {string | number} [chosen]
 */
export function choice(id, options, chosen) {
  return el(
    "select",
    { id },
    ...options.map(([value, words]) => new Option(words, String(value), false, value === chosen)),
  );
}

/**
 * @param {string} label
 * @param {Node} control
 */
export function field(label, control) {
  return el(
    control instanceof HTMLDivElement ? "div" : "label",
    { className: "field" },
    el("span", {}, label),
    control,
  );
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Makes a function that says whether its values differ from the last time. What is rebuilt only then keeps
 * its focus, and is still there when a click on it ends.
 * @returns {(...values: unknown[]) => boolean}
 */
export function changes() {
  let last = "";
  return (...values) => {
    const before = last;
    last = JSON.stringify(values);
    return last !== before;
  };
}
