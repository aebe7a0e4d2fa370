// Runs the examples in the documentation comments of @strudel/core and @strudel/tonal, for
// songs_bench.py, which runs a copy of this file beside the installed packages. It reads their texts
// as JSON, and writes for each the onsets that Strudel gives, or null if it does not run here.

/** @typedef {{toFraction(): string}} Time */
/** @typedef {{hasOnset(): boolean, whole: {begin: Time}, value: unknown}} Hap */
/** @typedef {{queryArc(begin: number, end: number, controls: object): Hap[]}} Pattern */

/** @type {{argv: string[]}} */
const host = Reflect.get(globalThis, "process");
const modules = ["node:fs", "@strudel/core", "@strudel/mini", "@strudel/tonal", "@strudel/transpiler"];
const [files, core, mini, tonal, { transpiler }] = await Promise.all(modules.map((name) => import(name)));
const [input, output, cycles] = host.argv.slice(2);

// The editor's loading and drawing change no events. Nothing is fetched.
await core.evalScope(core, mini, tonal, { samples() {}, slider: core.pure });
for (const name of ["_scope", "scope", "_pianoroll", "pianoroll", "_punchcard", "_spectrum"]) {
  core.Pattern.prototype[name] = function () {
    return this;
  };
}

/**
 * @param {any} value
 * @returns {number | null} as MIDI
 */
function pitchOf(value) {
  if (value.freq !== undefined) return core.freqToMidi(value.freq);
  if (value.note === undefined) return null;
  return typeof value.note === "string" ? core.noteToMidi(value.note) : value.note;
}

/**
 * @param {string} code
 * @returns {Promise<[string, number | null][] | null>}
 */
async function onsetsOf(code) {
  const editor = core.repl({ transpiler, getTime: () => 0, defaultOutput() {} });
  /** @type {Pattern | undefined} */
  const pattern = await editor.evaluate(code, false);
  if (!pattern) return null;
  /** @type {Hap[]} */
  const haps = [];
  for (let cycle = 0; cycle < Number(cycles); cycle++) {
    haps.push(...pattern.queryArc(cycle, cycle + 1, { _cps: editor.scheduler.cps }));
  }
  const onsets = haps.filter((hap) => hap.hasOnset());
  // Strudel plays only events that have controls.
  if (onsets.length === 0 || onsets.some((hap) => typeof hap.value !== "object")) return null;
  return onsets.map((hap) => [hap.whole.begin.toFraction(), pitchOf(hap.value)]);
}

const results = [];
for (const code of JSON.parse(files.readFileSync(input, "utf8"))) {
  results.push(await onsetsOf(code).catch(() => null));
}
files.writeFileSync(output, JSON.stringify(results));
