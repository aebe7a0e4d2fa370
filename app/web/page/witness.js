// Steps through a witness on a net's drawing, while the music goes on.
import { byId, html, set, write } from "./dom.js";
import { ask } from "./protocol.js";

/** @import {Drawings, Walk} from "./protocol.js" */

const STEP_SECONDS = 0.5;

export class Witness {
  #choice = /** @type {HTMLSelectElement} */ (byId("question"));
  #slider = /** @type {HTMLInputElement} */ (byId("step"));
  /** @type {{net: string, question: string, words: string}[]} */
  #questions = [];
  /** @type {Walk | undefined} */
  #walk;
  /** @type {import("./net.js").NetView | undefined} */
  #net;
  #asked = 0;

  /**
   * @param {import("./grid.js").Grid} grid
   * @param {() => number} now
   */
  constructor(grid, now) {
    this.grid = grid;
    this.now = now;
    this.#choice.onchange = () => this.#find();
    this.#slider.oninput = () => this.#goTo(this.#slider.valueAsNumber);
    byId("witness").onclick = () => this.open(byId("walk").hidden);
    byId("back").onclick = () => this.#goTo(this.#slider.valueAsNumber - 1);
    byId("forward").onclick = () => this.#forward();
  }

  /** @param {Drawings} drawings */
  offer({ nets, checks }) {
    const chosen = this.#choice.value;
    this.#questions = nets.flatMap(({ name: net }) => [
      ...checks
        .filter((check) => check.net === net)
        .map(({ text }) => ({ net, question: text, words: `${net}: ${text}` })),
      { net, question: "orders", words: `${net}: can some order get stuck?` },
      { net, question: "played", words: `${net}: can it get stuck as played?` },
    ]);
    this.#choice.replaceChildren(...this.#questions.map(({ words }) => html("option", words)));
    this.#choice.selectedIndex = Math.max(
      this.#questions.findIndex(({ words }) => words === chosen),
      0,
    );
    byId("witness").hidden = nets.length === 0;
    this.open(!byId("walk").hidden);
  }

  /** @param {boolean} wanted */
  open(wanted) {
    const wasOpen = !byId("walk").hidden;
    const opens = wanted && this.#questions.length > 0;
    byId("walk").hidden = !opens;
    set(byId("witness"), { "aria-pressed": opens });
    if (opens) this.#find();
    else if (wasOpen) this.#leave();
  }

  #leave() {
    this.#asked++;
    if (this.#net) {
      this.#net.isLive = true;
      this.#net.settle();
    }
    this.#net = this.#walk = undefined;
    this.grid.showAlone(undefined);
    this.#goTo(0);
  }

  async #find() {
    this.#leave();
    const { net, question } = this.#questions[this.#choice.selectedIndex];
    const asked = this.#asked;
    write(byId("finding"), "Searching…");
    /** @type {Walk} */
    const walk = await ask("walk", { net, question })
      .then((response) => response.json())
      .catch((error) => ({ finding: error.message, isFault: true, length: 0, loop: 0, steps: [] }));
    if (asked !== this.#asked) return;
    const shown = walk.steps.length - 1;
    const cut = shown >= 0 && shown < walk.length ? ` The first ${shown} steps are here.` : "";
    write(byId("finding"), walk.finding + cut);
    byId("finding").classList.toggle("fault", walk.isFault);
    this.#net = shown >= 0 ? this.grid.nets.get(net) : undefined;
    if (!this.#net) return;
    this.#walk = walk;
    this.#net.isLive = false;
    this.grid.showAlone(net);
    this.#goTo(0);
  }

  #forward() {
    const at = this.#slider.valueAsNumber;
    this.#goTo(at + 1 - (at === this.#walk?.length ? this.#walk.loop : 0), true);
  }

  /** @param {number} wanted */
  #goTo(wanted, moves = false) {
    const [walk, net] = [this.#walk, this.#net];
    const last = walk ? walk.steps.length - 1 : 0;
    const index = Math.min(Math.max(wanted, 0), last);
    Object.assign(this.#slider, { max: last, value: index, disabled: last === 0 });
    byId("back").toggleAttribute("disabled", index === 0);
    byId("forward").toggleAttribute(
      "disabled",
      index === last && !(walk?.loop && last === walk.length),
    );
    write(byId("move"), "");
    if (!walk || !net) return;
    const step = walk.steps[index];
    net.settle();
    net.show(step);
    for (const { transition } of step.fired) {
      const node = net.transitions.get(transition);
      if (node && moves) net.sparks.fire(node, this.now(), STEP_SECONDS, false);
      if (node) node.litUntil = Infinity;
    }
    const names = step.fired.map(
      ({ transition, binding }) => transition + (binding && ` (${binding})`),
    );
    const what = index === 0 ? "the start" : names.join(" + ") || "time passes";
    write(byId("move"), `${index}/${walk.length}  ${what}`);
  }
}
