// Tokenises standard input with VS Code's own engine, and prints [text, innermost scope] as JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const extension = new URL("../../editors/vscode/", import.meta.url);
const load = createRequire(extension);
const textmate = load("vscode-textmate");
const oniguruma = load("vscode-oniguruma");

await oniguruma.loadWASM(readFileSync(load.resolve("vscode-oniguruma/release/onig.wasm")));
const [contributed] = load("./package.json").contributes.grammars;
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => load(contributed.path),
});
const grammar = await registry.loadGrammar(contributed.scopeName);

const scoped = [];
let state = textmate.INITIAL;
for (const line of readFileSync(0, "utf8").split("\n")) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
  state = ruleStack;
  for (const token of tokens) {
    scoped.push([line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)]);
  }
}
console.log(JSON.stringify(scoped));
