// What the player and the page say to each other. Times are seconds on the player's clock.

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{name: string, box: Box, coloured?: boolean, lasts?: boolean}} NodePlan
 *
 * @typedef {object} NetPlan
 * @property {string} name
 * @property {string} note what the drawing leaves out
 * @property {string} svg
 * @property {Box} box
 * @property {NodePlan[]} nodes
 * @property {[string, number][]} places each with the node that stands for it
 * @property {[string, number][]} transitions
 *
 * @typedef {object} Drawings
 * @property {number} version
 * @property {string} name
 * @property {NetPlan[]} nets
 * @property {number} netsLeftOut
 * @property {string} trouble why springs gave way to rings, if they did
 * @property {{net: string, place: string}[]} signals the places that voices read
 * @property {{net: string, text: string}[]} checks
 *
 * @typedef {{text: string, hues: number[]}} Colours
 * @typedef {{marking: Record<string, number>, colours: Record<string, Colours>}} Tokens
 * @typedef {{transition: string, until: number}} Running the last is a cycle
 * @typedef {{transition: string, at: string}} Turn a firing that steering has settled
 * @typedef {{name: string, muted: boolean, soloed: boolean, audible: boolean}} Voice
 *
 * @typedef {object} Status
 * @property {"status"} type
 * @property {number} time
 * @property {number} cycle
 * @property {number} cps
 * @property {boolean} paused
 * @property {boolean} hushed
 * @property {number} version
 * @property {string} verdict
 * @property {string} error
 * @property {Voice[]} voices
 * @property {(Tokens & {name: string, running: Running[], ready: string[], route: Turn[]})[]} nets
 * @property {{at: string, what: string}[]} pending
 *
 * @typedef {{now: number, cycle: number, cps: number}} Clock
 * @typedef {{time: number, cycle: number}} Moment
 * @typedef {Record<string, number | string | boolean | undefined>} Controls
 * @typedef {Moment & {type: "event", voice: string, cycles: number, value: Controls}} Sound
 * @typedef {Moment & {type: "firing", net: string, transition: string, seconds: number}} Firing
 * @typedef {Moment & {type: "count", net: string, place: string, count: number}} Count
 * @typedef {Moment & {type: "ready", net: string, ready: string[]}} Ready
 * @typedef {Status | Sound | Firing | Count | Ready} Update
 *
 * @typedef {object} Walk
 * @property {string} finding
 * @property {boolean} isFault
 * @property {number} length of the whole witness; `steps` may stop short of it
 * @property {number} loop that many last steps repeat for ever
 * @property {(Tokens & {fired: {transition: string, binding: string}[]})[]} steps from the start
 */

/**
 * Rejects with the player's own reason.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
export async function ask(path, parameters = {}, method = "GET") {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { method });
  if (!response.ok) {
    throw new Error((await response.text()).replace("petrichor: error: ", "").trim());
  }
  return response;
}

/** An update comes a little before its sound. This holds each line until its time. */
export class Wire {
  /** @type {Update[]} */
  #waiting = [];
  #offset = -Infinity;

  /**
   * @param {(update: Update) => void} hear
   * @param {() => void} lost
   */
  constructor(hear, lost) {
    this.hear = hear;
    const source = new EventSource("updates");
    source.onerror = lost;
    source.onmessage = (message) => this.#receive(message.data.split("\n"));
  }

  now() {
    return performance.now() / 1000 + this.#offset;
  }

  /** @param {string[]} lines */
  #receive([sentAt, ...lines]) {
    // The quickest message tells the offset best. It sags, so as to follow a clock that drifts.
    this.#offset = Math.max(this.#offset - 1e-5, Number(sentAt) - performance.now() / 1000);
    for (const line of lines) this.#waiting.push(JSON.parse(line));
    this.#waiting.sort((a, b) => a.time - b.time);
    // A hidden page draws no frames, and must not hoard updates meanwhile.
    this.deliver();
  }

  deliver() {
    const now = this.now();
    const due = this.#waiting.findLastIndex((update) => update.time <= now) + 1;
    this.#waiting.splice(0, due).forEach(this.hear);
  }
}
