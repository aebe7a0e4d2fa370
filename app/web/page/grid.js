// Sets the nets out on cards, as large as the window allows.
import { byId, set, shape, shortened } from "./dom.js";
import { NetView } from "./net.js";

const [GAP, PADDING, HEADING, CARD_WIDTH_LEAST] = [12, 14, 24, 150];
// In pixels for a unit of a drawing, and as a multiple of what fits.
const [SCALE_MAX, ZOOM_MAX] = [2.8, 16];
const [NET_WIDTH_MAX, NET_HEIGHT_MAX] = [1400, 900];
// A small net grows into the room that its card has to spare, by up to this much.
const GROWTH_MAX = 1.5;
const HEADING_ADVANCE = 11;
const LOYALTY = 1.25;

/**
 * A vast net is shrunk, so that it leaves the others legible.
 * @param {NetView} net
 */
function cardSize({ plan: { box } }) {
  const shrink = Math.min(1, NET_WIDTH_MAX / box.width, NET_HEIGHT_MAX / box.height);
  const width = Math.max(box.width * shrink + 2 * PADDING, CARD_WIDTH_LEAST);
  return { width: width + GAP, height: box.height * shrink + 2 * PADDING + HEADING + GAP };
}

/**
 * Stacks boxes in order into shelves no longer than `limit`.
 * @param {{along: number, across: number}[]} sizes
 * @param {number} limit
 */
function shelve(sizes, limit) {
  /** @type {{members: number[], along: number, across: number}[]} */
  const shelves = [];
  sizes.forEach(({ along, across }, index) => {
    if ((shelves.at(-1)?.along ?? Infinity) + along > limit) {
      shelves.push({ members: [], along: 0, across: 0 });
    }
    const shelf = shelves[shelves.length - 1];
    shelf.members.push(index);
    shelf.along += along;
    shelf.across = Math.max(shelf.across, across);
  });
  const across = shelves.reduce((sum, shelf) => sum + shelf.across, 0);
  return { shelves, across, along: Math.max(...shelves.map((shelf) => shelf.along)) };
}

/**
 * The rows or columns that show the cards largest, each stretched to fill the room.
 * @param {{width: number, height: number}[]} cards
 * @param {number} width
 * @param {number} height
 * @param {string} before the `pattern` in use, which is kept unless another is far better
 */
function arrange(cards, width, height, before) {
  const tries = [true, false].flatMap((inRows) => {
    const sizes = cards.map((card) =>
      inRows
        ? { along: card.width, across: card.height }
        : { along: card.height, across: card.width },
    );
    const [length, depth] = inRows ? [width, height] : [height, width];
    const total = sizes.reduce((sum, size) => sum + size.along, 1);
    return Array.from({ length: 40 }, (_, step) => {
      const packed = shelve(sizes, total * 0.92 ** step);
      const scale = Math.min(length / packed.along, depth / packed.across, SCALE_MAX);
      const pattern = `${inRows} ${packed.shelves.map((shelf) => shelf.members.length)}`;
      const merit = scale * (pattern === before ? LOYALTY : 1);
      const room = { length: length / scale, depth: depth / scale };
      return { inRows, sizes, packed, scale, pattern, merit, ...room };
    });
  });
  const best = tries.reduce((a, b) => (b.merit > a.merit ? b : a));
  let offset = 0;
  const boxes = best.packed.shelves.flatMap((shelf) => {
    const across = (shelf.across * best.depth) / best.packed.across;
    let position = 0;
    offset += across;
    return shelf.members.map((index) => {
      const along = (best.sizes[index].along * best.length) / shelf.along;
      position += along;
      return best.inRows
        ? { x: position - along, y: offset - across, width: along, height: across }
        : { x: offset - across, y: position - along, width: across, height: along };
    });
  });
  return { boxes, scale: best.scale, pattern: best.pattern };
}

export class Grid {
  /** @type {Map<string, NetView>} */
  nets = new Map();
  /** @type {string | undefined} */
  #alone;
  #zoom = 1;
  #pattern = "";

  constructor() {
    new ResizeObserver(() => this.#layOut()).observe(byId("grid"), { box: "border-box" });
    addEventListener("resize", () => this.divide());
  }

  /** Puts the roll beside the nets or beneath them, whichever leaves the nets larger. */
  divide() {
    const [beside, beneath] = [true, false].map((isBeside) => {
      byId("show").classList.toggle("beside", isBeside);
      this.#pattern = "";
      return this.#layOut();
    });
    byId("show").classList.toggle("beside", beside > beneath);
    this.#pattern = "";
    this.#layOut();
  }

  /** @param {import("./protocol.js").NetPlan[]} plans */
  show(plans) {
    // A net that an edit has not touched keeps its running firings.
    const views = plans.map((plan) => {
      const old = this.nets.get(plan.name);
      return old && JSON.stringify(old.plan) === JSON.stringify(plan) ? old : new NetView(plan);
    });
    this.nets = new Map(views.map((view) => [view.plan.name, view]));
    document.body.classList.toggle("patterns-only", plans.length === 0);
    this.#layOut();
  }

  /** @param {string | undefined} name */
  showAlone(name) {
    this.#alone = name;
    this.#layOut();
  }

  /** @param {number} factor */
  zoom(factor) {
    const [grid, before] = [byId("grid"), this.#zoom];
    const [x, y] = [grid.clientWidth / 2, grid.clientHeight / 2];
    const [left, top] = [grid.scrollLeft + x, grid.scrollTop + y];
    this.#zoom = Math.min(Math.max(before * factor, 1), ZOOM_MAX);
    grid.style.setProperty("--zoom", String(this.#zoom));
    grid.scrollTo((left * this.#zoom) / before - x, (top * this.#zoom) / before - y);
  }

  /** Returns the scale. */
  #layOut() {
    const { offsetWidth: width, offsetHeight: height } = byId("grid");
    const alone = this.nets.get(this.#alone ?? "");
    const shown = alone ? [alone] : [...this.nets.values()];
    const focused = document.activeElement?.getAttribute("data-key");
    byId("nets").replaceChildren();
    if (shown.length === 0 || width === 0) return 0;
    const cards = shown.map(cardSize);
    const { boxes, scale, pattern } = arrange(cards, width - 2 * GAP, height, this.#pattern);
    if (!alone) this.#pattern = pattern;
    set(byId("nets"), { viewBox: `${-GAP / scale} 0 ${width / scale} ${height / scale}` });
    const growth = Math.min(GROWTH_MAX, SCALE_MAX / scale);
    shown.forEach((net, index) =>
      byId("nets").append(this.#card(net, boxes[index], growth, !alone)),
    );
    for (const element of byId("nets").querySelectorAll("[data-key]")) {
      const hadFocus = element.getAttribute("data-key") === focused;
      if (hadFocus && element instanceof SVGElement) element.focus({ preventScroll: true });
    }
    return scale;
  }

  /**
   * @param {NetView} net
   * @param {import("./protocol.js").Box} room
   * @param {number} growth
   * @param {boolean} opens
   */
  #card(net, room, growth, opens) {
    const { name, box } = net.plan;
    const [width, height] = [room.width - GAP, room.height - GAP];
    const card = shape("g", { transform: `translate(${room.x + GAP / 2} ${room.y + GAP / 2})` });
    const heading = shape(
      "text",
      {
        class: "heading",
        x: PADDING,
        y: HEADING + 2,
        "font-size": 18,
        role: "button",
        tabindex: 0,
      },
      shortened(opens ? name : `‹ ${name}`, Math.floor((width - 2 * PADDING) / HEADING_ADVANCE)),
    );
    set(heading, { "data-key": name });
    heading.onclick = () => this.showAlone(opens ? name : undefined);
    heading.onkeydown = (event) =>
      event.key !== "Enter" || this.showAlone(opens ? name : undefined);
    const fit = Math.min(
      (width - 2 * PADDING) / box.width,
      (height - 2 * PADDING - HEADING) / box.height,
      growth,
    );
    const x = width / 2 - fit * (box.x + box.width / 2);
    const y = (height + HEADING) / 2 - fit * (box.y + box.height / 2);
    set(net.element, {
      transform: `translate(${x} ${y}) scale(${fit})`,
      role: "group",
      "aria-label": name,
    });
    card.append(shape("rect", { class: "card", width, height, rx: 10 }), heading, net.element);
    return card;
  }
}
