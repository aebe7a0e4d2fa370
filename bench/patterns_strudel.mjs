// Times Strudel on queries of one cycle each, for patterns_bench.py, which runs a copy of this
// file beside the installed packages. Prints the onsets of the first cycles, then onsets a second.

/** @typedef {{hasOnset(): boolean}} Hap */
/** @typedef {{queryArc(begin: number, end: number): Hap[]}} Pattern */

/** @type {{argv: string[], cpuUsage(): {user: number, system: number}}} */
const host = Reflect.get(globalThis, "process");

/** @returns {number} */
function cpuSeconds() {
  const used = host.cpuUsage();
  return (used.user + used.system) / 1e6;
}

/**
 * @param {Pattern} pattern
 * @param {number} cycles
 * @returns {number}
 */
function countOnsets(pattern, cycles) {
  let onsets = 0;
  // From cycle 1, as Strudel loses some events that `off` brings in from before time 0.
  for (let cycle = 1; cycle <= cycles; cycle++) {
    for (const hap of pattern.queryArc(cycle, cycle + 1)) onsets += Number(hap.hasOnset());
  }
  return onsets;
}

/**
 * @param {Pattern} pattern
 * @param {number} cycles
 * @param {number} seconds
 * @returns {number} onsets a CPU second, over at least that long
 */
function rate(pattern, cycles, seconds) {
  const start = cpuSeconds();
  let onsets = 0;
  while (cpuSeconds() - start < seconds) onsets += countOnsets(pattern, cycles);
  return onsets / (cpuSeconds() - start);
}

const [expression, cycles] = host.argv.slice(2);
const packages = ["core", "mini", "tonal"];
const [core, mini] = await Promise.all(packages.map((name) => import(`@strudel/${name}`)));
// As Strudel's editor does, so that a string can stand before a dot.
const code = expression.replace(/"[^"]*"/g, (text) => `mini(${text})`);
const names = { ...core, ...mini };
/** @type {Pattern} */
const pattern = new Function("strudel", `with (strudel) { return ${code}; }`)(names);
rate(pattern, Number(cycles), 1.5); // lets the compiler warm up
const rates = [0, 1, 2].map(() => rate(pattern, Number(cycles), 0.5));
console.log(countOnsets(pattern, Number(cycles)), Math.max(...rates));
