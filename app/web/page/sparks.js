// What moves when a transition fires: tokens along its arcs, and a ripple if it sounds.
import { set, shape } from "./dom.js";

/** @typedef {import("./node.js").NodeView} NodeView */

export const TRAVEL_SECONDS = 0.3;
const RIPPLE_SECONDS = 0.35;
const RIPPLE_REACH = 14;
const FLASH_SECONDS = 0.07;
// A busier net than this is a blur anyway.
const SPARKS_MAX = 240;

/**
 * @typedef {object} Spark
 * @property {SVGElement} element
 * @property {number} begin
 * @property {number} end
 * @property {(fraction: number) => Record<string, number>} look
 * @property {NodeView} [boundFor] the place that has counted this token already
 * @property {number} [carries]
 */

export class Sparks {
  element = shape("g", { class: "sparks" });
  /** @type {Spark[]} */
  #flying = [];

  /**
   * The flash is at the sound. A firing that lasts delivers its tokens as it ends.
   * @param {NodeView} node
   * @param {number} time
   * @param {number} seconds
   */
  fire(node, time, seconds, lasts = node.plan.lasts) {
    const travel = Math.min(TRAVEL_SECONDS, Math.max(0.7 * seconds, FLASH_SECONDS));
    const arrival = time + (lasts ? seconds : travel);
    this.start(node, time, travel);
    node.litUntil = Math.max(node.litUntil, arrival);
    this.deliver(node, arrival - 0.6 * travel, arrival, !lasts);
  }

  /**
   * @param {NodeView} node
   * @param {number} time
   */
  start(node, time, travel = TRAVEL_SECONDS) {
    const { x, y, width, height } = node.plan.box;
    node.litUntil = Math.max(node.litUntil, time + FLASH_SECONDS);
    if (this.#flying.length > SPARKS_MAX) return;
    for (const arc of node.inputs) this.#send(arc, time, time + 0.4 * travel);
    if (!node.element.classList.contains("sounding")) return;
    this.#add(node.outline(0, "ripple"), time, time + RIPPLE_SECONDS, (fraction) => {
      const reach = RIPPLE_REACH * Math.sqrt(fraction);
      const size = { width: width + 2 * reach, height: height + 2 * reach };
      return { x: x - reach, y: y - reach, ...size, rx: 4 + reach, opacity: 1 - fraction };
    });
  }

  /**
   * @param {NodeView} node
   * @param {number} begin
   * @param {number} end
   * @param {boolean} counted whether the places have them already
   */
  deliver(node, begin, end, counted) {
    if (this.#flying.length > SPARKS_MAX) return;
    for (const arc of node.outputs) {
      this.#send(arc, begin, end).boundFor = counted ? arc.node : undefined;
    }
  }

  /**
   * Keeps a place from showing new tokens before they are seen to reach it.
   * @param {NodeView} node
   * @param {number} count
   */
  carry(node, count) {
    const spark = this.#flying.findLast((each) => each.boundFor === node && !each.carries);
    if (!spark) return;
    spark.carries = count;
    node.arriving += count;
  }

  /** @param {number} now */
  draw(now) {
    this.#flying = this.#flying.filter(({ element, begin, end, look, boundFor, carries }) => {
      if (now >= end) {
        element.remove();
        if (boundFor) boundFor.arriving -= carries ?? 0;
      } else if (now >= begin) {
        set(element, look((now - begin) / (end - begin)));
        if (!element.parentNode) this.element.append(element);
      }
      return now < end;
    });
  }

  /**
   * @param {import("./node.js").Arc} arc
   * @param {number} begin
   * @param {number} end
   */
  #send({ node, wire, length }, begin, end) {
    const token = shape("circle", { class: "spark", r: 0.2 * node.plan.box.width + 2 });
    return this.#add(token, begin, end, (fraction) => {
      const { x, y } = wire.getPointAtLength(fraction * length);
      return { cx: x, cy: y };
    });
  }

  /**
   * @param {SVGElement} element
   * @param {number} begin
   * @param {number} end
   * @param {Spark["look"]} look
   * @returns {Spark}
   */
  #add(element, begin, end, look) {
    const spark = { element, begin, end, look };
    this.#flying.push(spark);
    return spark;
  }
}
