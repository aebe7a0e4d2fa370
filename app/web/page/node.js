// One place or transition on the screen.
import { set, shape, shortened, write } from "./dom.js";

// As in the drawings, which leave this much room for a place's colours.
const DOTS_MAX = 6;
const COLOUR_COLUMNS = 18;
const REACH = 6;

/** @typedef {{node: NodeView, wire: SVGPathElement, length: number}} Arc */

export class NodeView {
  count = 0;
  /** Counted already, but still seen on their way here. */
  arriving = 0;
  /** @type {import("./protocol.js").Colours | undefined} */
  colours;
  /** @type {Arc[]} */
  inputs = [];
  /** @type {Arc[]} */
  outputs = [];
  litUntil = 0;
  isRunning = false;
  isReady = false;
  #drawn = "";
  #tokens = shape("g", { class: "tokens" });

  /**
   * @param {SVGElement} element
   * @param {import("./protocol.js").NodePlan} plan
   */
  constructor(element, plan) {
    const { x, y, width, height } = plan.box;
    this.element = element;
    this.plan = plan;
    this.centre = { x: x + width / 2, y: y + height / 2 };
    this.isPlace = element.classList.contains("place");
    this.legend = plan.coloured ? element.lastElementChild : null;
    element.prepend(this.outline(REACH, "reach"));
    element.append(this.#tokens);
    set(element, { role: "button", tabindex: -1, "aria-label": `fire ${plan.name}` });
  }

  /**
   * @param {number} margin
   * @param {string} style
   */
  outline(margin, style) {
    const { x, y, width, height } = this.plan.box;
    return shape("rect", {
      class: style,
      x: x - margin,
      y: y - margin,
      width: width + 2 * margin,
      height: height + 2 * margin,
      rx: margin + (this.isPlace ? width / 2 : 4),
    });
  }

  /** @param {number} now */
  draw(now) {
    const count = Math.max(this.count - this.arriving, 0);
    const lit = this.isRunning || now < this.litUntil;
    const look = this.isPlace ? `${count} ${this.colours?.text}` : `${lit} ${this.isReady}`;
    if (look === this.#drawn) return;
    this.#drawn = look;
    if (!this.isPlace) {
      this.element.classList.toggle("lit", lit);
      this.element.classList.toggle("can-fire", this.isReady);
      return;
    }
    this.element.classList.toggle("marked", count > 0);
    set(this.element, { "aria-label": `${this.plan.name} holds ${count}` });
    this.#tokens.replaceChildren(...(count > DOTS_MAX ? [this.#number(count)] : this.#dots(count)));
    if (this.legend) {
      write(this.legend, count > 0 ? shortened(this.colours?.text ?? "", COLOUR_COLUMNS) : "");
    }
  }

  /** @param {number} count */
  #number(count) {
    const digits = count < 1e5 ? String(count) : count.toExponential(0).replace("+", "");
    const size = this.plan.box.width * Math.min(0.55, 1.4 / digits.length);
    const { x, y } = this.centre;
    return shape(
      "text",
      { class: "middle inside", x, y: y + 0.36 * size, "font-size": size },
      digits,
    );
  }

  /** @param {number} count */
  #dots(count) {
    const radius = this.plan.box.width / 2;
    const spread = count === 1 ? 0 : radius * (count <= 3 ? 0.42 : 0.53);
    return Array.from({ length: count }, (_, index) => {
      const angle = (2 * Math.PI * (index - 0.5)) / count;
      return shape("circle", {
        class: `token hue-${this.colours?.hues[index] ?? 0}`,
        cx: this.centre.x + spread * Math.sin(angle),
        cy: this.centre.y - spread * Math.cos(angle),
        r: radius * (count === 1 ? 0.55 : count <= 4 ? 0.3 : 0.23),
      });
    });
  }
}
