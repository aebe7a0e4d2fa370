// The live view: joins the player's updates to the nets, the roll and the readings.
import { command, byId, html, notify, set, write } from "./dom.js";
import { Grid } from "./grid.js";
import { Wire, ask } from "./protocol.js";
import { Roll } from "./roll.js";
import { Witness } from "./witness.js";

/** @import {Drawings, Update, Status} from "./protocol.js" */

const [BEATS, ZOOM_STEP] = [4, 1.4];

/** @type {Status | undefined} */
let status;
let versionAskedFor = 0;
/** @type {string[]} */
let notes = [];

const grid = new Grid();
const roll = new Roll();
const wire = new Wire(hear, lose);
const witness = new Witness(grid, () => wire.now());

/** @param {number} time */
function cycleAt(time) {
  return status ? status.cycle + (status.paused ? 0 : (time - status.time) * status.cps) : 0;
}

async function redraw() {
  /** @type {Drawings} */
  const drawings = await (await ask("drawings")).json();
  if (drawings.version < versionAskedFor) return;
  document.title = `${drawings.name} · Petrichor`;
  write(byId("name"), drawings.name.replace(/\.petri$/i, ""));
  notes = drawings.nets.filter((net) => net.note).map((net) => `${net.name}: ${net.note}`);
  if (drawings.netsLeftOut > 0) notes.push(`${drawings.netsLeftOut} more nets are not drawn.`);
  if (drawings.trouble) notes.push(`The layout failed, so rings stand in: ${drawings.trouble}.`);
  const isFirst = grid.nets.size === 0;
  grid.show(drawings.nets);
  roll.plot(drawings.signals);
  witness.offer(drawings);
  if (status) show(status);
  if (isFirst) grid.divide();
}

/** @param {string} verdict */
function showVerdict(verdict) {
  const lines = [...verdict.split("\n").filter(Boolean), ...notes];
  if (byId("verdict").textContent === lines.join("")) return;
  const items = lines.map((line) => {
    const fails = /: FAILS$|: (gets stuck|fails) /.test(line);
    const unsure = notes.includes(line) || /: unknown$|: is still going/.test(line);
    return html("li", line, fails ? "fault" : unsure ? "unsure" : "");
  });
  byId("verdict").replaceChildren(...items);
}

/** @param {Status} update */
function show(update) {
  const waiting = update.pending.slice(0, 2).map(({ at, what }) => `${what} at cycle ${at}`);
  const conditions = [update.paused && "paused", update.hushed && "hushed", ...waiting];
  document.body.classList.remove("gone");
  write(byId("condition"), conditions.filter(Boolean).join(" · "));
  write(byId("bpm"), String(Number((60 * BEATS * update.cps).toFixed(1))));
  write(byId("error"), update.error);
  set(byId("pause"), { "aria-pressed": update.paused });
  showVerdict(update.verdict);
  roll.show(update);
  for (const state of update.nets) grid.nets.get(state.name)?.follow(state, update);
}

/** @param {Update} update */
function hear(update) {
  if (update.type === "event") roll.hearSound(update);
  if (update.type === "count") roll.hearCount(update);
  if (status && "net" in update) {
    grid.nets.get(update.net)?.hear(update, status.cps);
  }
  if (update.type !== "status") return;
  // Acts take effect a moment ahead; a wider gap than that is a seek.
  if (Math.abs(update.cycle - cycleAt(update.time)) > update.cps) {
    roll.clear();
    for (const net of grid.nets.values()) if (net.isLive) net.settle();
  }
  show((status = update));
  // A hidden page has no frames in which to end its firings.
  if (document.hidden) drawNets(update.time, update.cycle, update.cps);
  if (update.version > versionAskedFor) {
    versionAskedFor = update.version;
    redraw().catch(notify);
  }
}

function lose() {
  if (status) status = { ...status, cycle: cycleAt(wire.now()), paused: true };
  document.body.classList.add("gone");
  write(byId("condition"), "the player has gone");
}

/**
 * @param {number} now
 * @param {number} cycle
 * @param {number} cps
 */
function drawNets(now, cycle, cps) {
  for (const net of grid.nets.values()) net.draw({ now, cycle, cps });
}

function frame() {
  requestAnimationFrame(frame);
  wire.deliver();
  if (!status) return;
  const now = wire.now();
  const cycle = Math.max(cycleAt(now), 0);
  roll.draw(cycle, status.cps);
  write(byId("cycle"), String(Math.floor(cycle)));
  [...byId("beats").children].forEach((beat, index) => {
    beat.classList.toggle("now", index === Math.floor(cycle * BEATS) % BEATS);
  });
  drawNets(now, cycle, status.cps);
}

/** @param {boolean} light */
function setTheme(light) {
  document.documentElement.dataset.theme = light ? "light" : "dark";
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key === "=" ? "+" : event.key.toLowerCase();
  const digit = /^Digit([1-9])$/.exec(event.code);
  const lane = digit && [...roll.voices.values()][Number(digit[1]) - 1];
  const button = [...document.querySelectorAll("button")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === key,
  );
  if (key === "escape") witness.open(false);
  (button ?? (lane && (event.shiftKey ? lane.solo : lane.mute)))?.click();
}

const prefersLight = matchMedia("(prefers-color-scheme: light)");
prefersLight.onchange = () => setTheme(prefersLight.matches);
setTheme(prefersLight.matches);
document.onkeydown = press;
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme === "dark");
byId("pause").onclick = () => command({ verb: status?.paused ? "resume" : "pause" });
byId("larger").onclick = () => grid.zoom(ZOOM_STEP);
byId("smaller").onclick = () => grid.zoom(1 / ZOOM_STEP);
byId("help").onclick = () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal();
byId("fill").onclick = () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
frame();
