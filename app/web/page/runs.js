// Long firings, such as a song's sections. They are kept in cycles, so that they follow a pause or
// a change of tempo.
import { set, shape } from "./dom.js";

/** @typedef {import("./node.js").NodeView} NodeView */
/** @typedef {{node: NodeView, begin: number, end: number, bar: SVGElement, left?: boolean}} Run */

const DELIVERY_SECONDS = 0.18;
// A status may not know yet of a firing that began this recently.
const DOUBT_SECONDS = 0.1;

export class Runs {
  /** @type {Run[]} */
  #runs = [];

  /** @param {import("./sparks.js").Sparks} sparks */
  constructor(sparks) {
    this.sparks = sparks;
  }

  /**
   * @param {NodeView} node
   * @param {number} begin
   * @param {number} end
   */
  add(node, begin, end) {
    const { x, y, height } = node.plan.box;
    const bar = shape("rect", { class: "progress", x: x + 3, y: y + height - 4, height: 3 });
    this.sparks.element.append(bar);
    this.#runs.push({ node, begin, end, bar });
  }

  /** @param {(run: Run) => boolean} isOver */
  drop(isOver) {
    for (const run of this.#runs.filter(isOver)) {
      run.bar.remove();
      run.node.isRunning = false;
    }
    this.#runs = this.#runs.filter((run) => !isOver(run));
  }

  /**
   * Takes up firings whose start was missed, and drops those that were cut short.
   * @param {Map<NodeView | undefined, number>} running each with the cycle at which it ends
   * @param {import("./protocol.js").Status} status
   */
  agreeWith(running, { cycle, cps }) {
    this.drop((run) => !running.has(run.node) && run.begin < cycle - DOUBT_SECONDS * cps);
    const known = new Set(this.#runs.map((run) => run.node));
    for (const [node, end] of running) {
      if (node && !known.has(node) && end - cycle > DELIVERY_SECONDS * cps)
        this.add(node, cycle, end);
    }
  }

  /** @param {import("./protocol.js").Clock} clock */
  draw({ now, cycle, cps }) {
    this.drop((run) => run.end <= cycle);
    for (const run of this.#runs) {
      const { node, begin, end, bar } = run;
      const [fraction, seconds] = [
        Math.max((cycle - begin) / (end - begin), 0),
        (end - cycle) / cps,
      ];
      node.isRunning = true;
      set(bar, { width: ((node.plan.box.width - 6) * fraction).toFixed(1) });
      if (run.left || seconds > DELIVERY_SECONDS) continue;
      run.left = true;
      this.sparks.deliver(node, now, now + seconds, false);
    }
  }
}
