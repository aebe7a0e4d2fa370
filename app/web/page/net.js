// One net on the screen: its tokens, its firings, and poking it by pointer and keyboard.
import { SVG, command, set, shape } from "./dom.js";
import { NodeView } from "./node.js";
import { Runs } from "./runs.js";
import { Sparks, TRAVEL_SECONDS } from "./sparks.js";

/** @import {Clock, Count, Firing, Ready, Status} from "./protocol.js" */

const LONG_PRESS_MILLISECONDS = 500;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class NetView {
  element = shape("g", { class: "net" });
  sparks = new Sparks();
  #runs = new Runs(this.sparks);
  /** While it shows a witness, the performance is neither shown nor poked. */
  isLive = true;
  /** @type {Map<string, number>} */
  #counts = new Map();

  /** @param {import("./protocol.js").NetPlan} plan */
  constructor(plan) {
    const source = `<g xmlns="${SVG}">${plan.svg}</g>`;
    const drawing = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    this.plan = plan;
    this.element.append(drawing, this.sparks.element);
    this.nodes = [...drawing.querySelectorAll(".node")].map(
      (element, index) => new NodeView(/** @type {SVGElement} */ (element), plan.nodes[index]),
    );
    this.places = new Map(plan.places.map(([name, index]) => [name, this.nodes[index]]));
    this.transitions = new Map(plan.transitions.map(([name, index]) => [name, this.nodes[index]]));
    drawing.querySelectorAll(".link:is(.input, .output, .reset)").forEach(this.#connect, this);
    this.nodes.forEach(this.#listen, this);
    this.nodes[0]?.element.setAttribute("tabindex", "0");
  }

  /** @param {Element} link */
  #connect(link) {
    const from = this.nodes[Number(link.getAttribute("data-from"))];
    const to = this.nodes[Number(link.getAttribute("data-to"))];
    const wire = /** @type {SVGPathElement} */ (link.firstElementChild);
    const arc = { node: from.isPlace ? from : to, wire, length: wire.getTotalLength() };
    (from.isPlace ? to.inputs : from.outputs).push(arc);
  }

  /** @param {NodeView} node */
  #listen(node) {
    /**
     * @param {MouseEvent | KeyboardEvent} event
     * @param {boolean} removes
     */
    const poke = (event, removes) => {
      event.preventDefault();
      if (!this.isLive || ((removes || event.altKey) && !node.isPlace)) return;
      const verb = event.altKey ? "steer" : removes ? "remove" : node.isPlace ? "inject" : "fire";
      command({ verb, name: node.plan.name, net: this.plan.name });
    };
    // By this it gets the focus back when its net is drawn afresh.
    set(node.element, {
      "data-key": JSON.stringify([this.plan.name, node.isPlace, node.plan.name]),
    });
    // Some browsers make a menu of a long press, and others a click.
    let touchedAt = Infinity;
    node.element.onpointerdown = (event) => {
      touchedAt = event.pointerType === "touch" && node.isPlace ? event.timeStamp : Infinity;
    };
    node.element.onclick = (event) =>
      poke(event, event.shiftKey || event.timeStamp - touchedAt > LONG_PRESS_MILLISECONDS);
    node.element.oncontextmenu = (event) => poke(event, true);
    node.element.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (event.key === "Enter" || event.key === " ") poke(event, event.shiftKey);
      if (event.key === "Delete" || event.key === "Backspace") poke(event, true);
      if (!arrow) return;
      event.preventDefault();
      this.#neighbour(node, arrow).element.focus();
    };
    // A net is one stop for Tab, at the node that was last visited.
    node.element.onfocus = () => {
      for (const other of this.nodes) set(other.element, { tabindex: other === node ? 0 : -1 });
    };
  }

  /**
   * The nearest node in a direction, favouring those straight ahead.
   * @param {NodeView} node
   * @param {[number, number]} direction
   */
  #neighbour(node, [east, south]) {
    /** @param {NodeView} other */
    const cost = ({ centre }) => {
      const [x, y] = [centre.x - node.centre.x, centre.y - node.centre.y];
      const ahead = x * east + y * south;
      return ahead > 0 ? ahead + 2 * Math.abs(x * south - y * east) : Infinity;
    };
    return this.nodes.reduce((best, other) => (cost(other) < cost(best) ? other : best), node);
  }

  /** @param {import("./protocol.js").Tokens} tokens */
  show({ marking, colours }) {
    const coloured = new Map(Object.entries(colours));
    this.#counts.clear();
    for (const node of this.nodes) {
      node.count = 0;
      node.isReady = false;
      node.colours = node.plan.coloured ? coloured.get(node.plan.name) : undefined;
    }
    for (const [place, count] of Object.entries(marking)) this.#count(place, count);
  }

  /**
   * A node may stand for many places, so it follows their changes.
   * @param {string} place
   * @param {number} count
   */
  #count(place, count) {
    const node = this.places.get(place);
    const change = count - (this.#counts.get(place) ?? 0);
    this.#counts.set(place, count);
    if (node) node.count += change;
    return change;
  }

  /** @param {string[]} names */
  #markReady(names) {
    const ready = new Set(names.map((name) => this.transitions.get(name)));
    for (const node of this.nodes) node.isReady = ready.has(node);
  }

  /** @param {{transition: string}[]} turns */
  #markRoute(turns) {
    const steps = turns.flatMap(({ transition }) => this.transitions.get(transition) ?? []);
    const arcs = new Set(steps.flatMap((node) => [...node.inputs, ...node.outputs]));
    const ahead = new Set([...steps, ...[...arcs].map((arc) => arc.node)]);
    for (const node of this.nodes) {
      node.element.classList.toggle("ahead", ahead.has(node));
      for (const arc of [...node.inputs, ...node.outputs]) {
        arc.wire.classList.toggle("ahead", arcs.has(arc));
      }
    }
  }

  /**
   * @param {Status["nets"][number]} state
   * @param {Status} status
   */
  follow(state, status) {
    if (!this.isLive) return;
    this.show(state);
    this.#markReady(state.ready);
    this.#markRoute([...state.route, ...(state.route.length > 0 ? state.running : [])]);
    const running = state.running.map(
      ({ transition, until }) => /** @type {const} */ ([this.transitions.get(transition), until]),
    );
    this.#runs.agreeWith(new Map(running), status);
  }

  /**
   * @param {Count | Firing | Ready} update
   * @param {number} cps
   */
  hear(update, cps) {
    if (!this.isLive) return;
    if (update.type === "firing") {
      const node = this.transitions.get(update.transition);
      if (node?.plan.lasts && update.seconds > TRAVEL_SECONDS) {
        this.sparks.start(node, update.time);
        this.#runs.add(node, update.cycle, update.cycle + update.seconds * cps);
      } else if (node) {
        this.sparks.fire(node, update.time, update.seconds);
      }
    } else if (update.type === "ready") {
      this.#markReady(update.ready);
    } else {
      const node = this.places.get(update.place);
      const change = this.#count(update.place, update.count);
      if (node && change > 0) this.sparks.carry(node, change);
    }
  }

  /** Ends every firing that is on show. */
  settle() {
    this.sparks.draw(Infinity);
    this.#runs.drop(() => true);
    for (const node of this.nodes) node.litUntil = 0;
  }

  /** @param {Clock} clock */
  draw(clock) {
    this.#runs.draw(clock);
    this.sparks.draw(clock.now);
    for (const node of this.nodes) node.draw(clock.now);
  }
}
