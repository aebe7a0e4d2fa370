// Making and finding elements. Every name is set as text.
import { ask } from "./protocol.js";

export const SVG = "http://www.w3.org/2000/svg";
const NOTICE_MILLISECONDS = 4000;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
export function html(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @param {Element} element
 * @param {Record<string, string | number | boolean>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes = {}, text = "") {
  const element = /** @type {SVGElement} */ (document.createElementNS(SVG, tag));
  set(element, attributes);
  element.textContent = text;
  return element;
}

/**
 * Leaves unchanged text alone, which spares the layout and anyone listening to the page.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} text
 * @param {number} columns
 */
export function shortened(text, columns) {
  const characters = [...text];
  return characters.length > columns ? `${characters.slice(0, columns - 1).join("")}…` : text;
}

let noticeTimer = 0;

/** @param {Error} error */
export function notify(error) {
  write(byId("notice"), error.message);
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => write(byId("notice"), ""), NOTICE_MILLISECONDS);
}

/** @param {{verb: string, name?: string, net?: string}} request */
export function command(request) {
  ask("command", request, "POST").catch(notify);
}
