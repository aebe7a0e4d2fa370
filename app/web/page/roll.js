// The scrolling roll: a lane for each voice, with mute and solo, and beneath them token counts.
import { command, byId, html, set, write } from "./dom.js";

/** @import {Controls, Count, Sound, Status, Voice} from "./protocol.js" */
/** @typedef {{cycle: number, cycles: number, gain: number, pitch?: number, sound: string}} Note */

const [HUE_COUNT, VOICES_MAX, NOTES_MAX, SIGNALS_MAX, STEPS_MAX] = [6, 64, 1000, 8, 1000];
// The roll moves by this many of the page's text heights in a second.
const SPEED = 6;
// How far across the present is.
const PLAYHEAD = 0.86;

/** @param {Controls} controls */
function pitchOf({ midinote, note, octave }) {
  if (midinote === undefined && note === undefined) return undefined;
  return Number(midinote ?? 60 + Number(note)) + 12 * (Number(octave ?? 5) - 5);
}

class VoiceLane {
  /** @type {Note[]} */
  notes = [];
  element = html("div", "", "row");
  mute = html("button", "M");
  solo = html("button", "S");
  hue = "";

  /** @param {Voice} voice */
  constructor(voice) {
    const { name } = (this.voice = voice);
    this.element.append(html("span", name), this.mute, this.solo);
    set(this.mute, { "aria-label": `mute ${name}` });
    set(this.solo, { "aria-label": `solo ${name}` });
    this.mute.onclick = () => command({ verb: this.voice.muted ? "unmute" : "mute", name });
    this.solo.onclick = () => command({ verb: this.voice.soloed ? "unsolo" : "solo", name });
  }

  /**
   * @param {Voice} voice
   * @param {number} index
   */
  show(voice, index) {
    this.voice = voice;
    this.hue = `--hue-${1 + (index % HUE_COUNT)}`;
    this.element.style.setProperty("--hue", `var(${this.hue})`);
    this.element.classList.toggle("silent", !voice.audible);
    set(this.mute, { "aria-pressed": voice.muted });
    set(this.solo, { "aria-pressed": voice.soloed });
  }

  /** @param {View} view */
  draw({ pen, x, cycle, earliest, height, unit, colour }) {
    this.notes = this.notes.filter((note) => note.cycle + note.cycles > earliest).slice(-NOTES_MAX);
    const pitches = this.notes.flatMap((note) => note.pitch ?? []);
    const [low, high] = [Math.min(...pitches) - 2, Math.max(...pitches) + 2];
    const unpitched = this.notes.filter((note) => note.pitch === undefined);
    const sounds = [...new Set(unpitched.map((note) => note.sound))].sort();
    pen.fillStyle = colour(this.hue);
    pen.strokeStyle = colour("--ink");
    pen.lineWidth = unit / 10;
    for (const note of this.notes) {
      const [row, rows] =
        note.pitch === undefined
          ? [sounds.indexOf(note.sound), sounds.length]
          : [note.pitch - low, high - low + 1];
      const thickness = Math.min(Math.max(height / rows - 1, height / 7), height * 0.45, unit);
      const top = height * (1 - (row + 0.5) / rows) - thickness / 2;
      const [left, right] = [x(note.cycle), x(note.cycle + note.cycles)];
      const width = Math.max(right - left - 2, 2);
      const sounding = cycle < note.cycle + note.cycles;
      pen.globalAlpha = sounding ? 1 : Math.min(Math.max(note.gain ** 2, 0.35), 1);
      pen.beginPath();
      pen.roundRect(left, top, width, thickness, 3);
      pen.fill();
      if (sounding) pen.stroke();
    }
  }
}

class SignalLane {
  /** @type {{cycle: number, count: number}[]} */
  steps = [];
  most = 0;
  element = html("div", "", "row signal");
  reading = html("b");

  /**
   * @param {string} net
   * @param {string} place
   */
  constructor(net, place) {
    this.net = net;
    this.place = place;
    this.element.append(html("span", place), this.reading);
  }

  /**
   * @param {number} cycle
   * @param {number} count
   */
  note(cycle, count) {
    const last = this.steps.at(-1);
    if (count !== last?.count && cycle >= (last?.cycle ?? 0)) this.steps.push({ cycle, count });
    if (this.steps.length > STEPS_MAX) this.steps.shift();
    this.most = Math.max(this.most, count);
  }

  /** @param {View} view */
  draw({ pen, x, cycle, earliest, height, colour }) {
    while (this.steps[1]?.cycle < earliest) this.steps.shift();
    write(this.reading, String(this.steps.at(-1)?.count ?? 0));
    pen.beginPath();
    let y = height;
    for (const step of this.steps) {
      pen.lineTo(x(step.cycle), y);
      pen.lineTo(x(step.cycle), (y = height * (1 - step.count / Math.max(this.most, 1))));
    }
    pen.lineTo(x(cycle), y);
    pen.strokeStyle = pen.fillStyle = colour("--hue-1");
    pen.lineWidth = 2 * devicePixelRatio;
    pen.stroke();
    pen.lineTo(x(cycle), height);
    pen.globalAlpha = 0.25;
    pen.fill();
  }
}

/**
 * @typedef {object} View a lane's part of the canvas, with its top at 0
 * @property {CanvasRenderingContext2D} pen
 * @property {(cycle: number) => number} x
 * @property {number} cycle
 * @property {number} earliest
 * @property {number} height
 * @property {number} unit the height of the page's text
 * @property {(name: string) => string} colour
 */

export class Roll {
  /** @type {Map<string, VoiceLane>} */
  voices = new Map();
  /** @type {Map<string, SignalLane>} */
  #signals = new Map();
  /** @type {(VoiceLane | SignalLane)[]} */
  #lanes = [];
  #canvas = /** @type {HTMLCanvasElement} */ (byId("score"));

  /** Forgets what has sounded, as after a jump back in time. */
  clear() {
    for (const lane of this.voices.values()) lane.notes = [];
    for (const lane of this.#signals.values()) lane.steps = [];
  }

  /** @param {{net: string, place: string}[]} signals */
  plot(signals) {
    this.#signals = new Map(
      signals.slice(0, SIGNALS_MAX).map(({ net, place }) => {
        const key = JSON.stringify([net, place]);
        return [key, this.#signals.get(key) ?? new SignalLane(net, place)];
      }),
    );
  }

  /** @param {Status} status */
  show({ voices, nets, cycle }) {
    this.voices = new Map(
      voices.slice(0, VOICES_MAX).map((voice, index) => {
        const lane = this.voices.get(voice.name) ?? new VoiceLane(voice);
        lane.show(voice, index);
        return [voice.name, lane];
      }),
    );
    const markings = new Map(nets.map((net) => [net.name, new Map(Object.entries(net.marking))]));
    for (const lane of this.#signals.values()) {
      lane.note(cycle, markings.get(lane.net)?.get(lane.place) ?? 0);
    }
    const lanes = [...this.voices.values(), ...this.#signals.values()];
    if (lanes.length !== this.#lanes.length || lanes.some((lane, i) => lane !== this.#lanes[i])) {
      byId("lanes").replaceChildren(...lanes.map((lane) => lane.element));
    }
    this.#lanes = lanes;
  }

  /** @param {Sound} sound */
  hearSound({ voice, cycle, cycles, value }) {
    const notes = this.voices.get(voice)?.notes ?? [];
    const sound = `${value.s}:${value.n ?? 0}`;
    notes.push({ cycle, cycles, sound, gain: Number(value.gain ?? 1), pitch: pitchOf(value) });
    if (notes.length > 2 * NOTES_MAX) notes.splice(0, NOTES_MAX);
  }

  /** @param {Count} update */
  hearCount({ net, place, cycle, count }) {
    this.#signals.get(JSON.stringify([net, place]))?.note(cycle, count);
  }

  /**
   * @param {number} cycle
   * @param {number} cps
   */
  draw(cycle, cps) {
    const canvas = this.#canvas;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const styles = getComputedStyle(document.documentElement);
    const colour = styles.getPropertyValue.bind(styles);
    const unit = parseFloat(styles.fontSize) * devicePixelRatio;
    const cycles = (cps * (width + 1)) / (SPEED * unit);
    const earliest = cycle - PLAYHEAD * cycles;
    /** @param {number} time */
    const x = (time) => ((time - earliest) / cycles) * width;
    const pitch = height / this.#lanes.length;
    const margin = Math.min(pitch / 8, 12 * devicePixelRatio);
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = colour("--surface");
    this.#lanes.forEach((_, index) => pen.fillRect(0, index * pitch + 1, width, pitch - 2));
    // Lines at each beat, or further apart where cycles rush by.
    const spacing = Math.max(1 / 4, 4 ** Math.ceil(Math.log2(cycles / 64) / 2));
    for (let line = Math.ceil(earliest / spacing); line * spacing < earliest + cycles; line++) {
      pen.fillStyle = colour(line % 4 === 0 ? "--line" : "--faint");
      pen.fillRect(x(line * spacing), 0, 1, height);
    }
    this.#lanes.forEach((lane, index) => {
      pen.save();
      pen.translate(0, index * pitch + margin);
      lane.draw({ pen, x, cycle, earliest, height: pitch - 2 * margin, unit, colour });
      pen.restore();
    });
    pen.fillStyle = colour("--ready");
    pen.fillRect(x(cycle) - devicePixelRatio, 0, 2 * devicePixelRatio, height);
  }
}
