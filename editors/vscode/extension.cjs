// VS Code's side of `petrichor lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @typedef {import("vscode-languageclient").Range} Range */
/** @typedef {{ uri: string, steps: Range[], firings: Range[] }} Lights */

const MESSAGE_MILLISECONDS = 4000;
const COMMANDS = ["evaluate", "evaluateBlock", "stopBlock", "undo", "redo", "hush"];

/** @type {LanguageClient | undefined} */
let client;

/** @param {string} colour */
function decoration(colour) {
  return vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor(colour),
    borderRadius: "2px",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

/** @param {LanguageClient} server */
function followLights(server) {
  const step = decoration("petrichor.step");
  const firing = decoration("petrichor.firing");
  const { asRange } = server.protocol2CodeConverter;
  /** @param {Lights} lights */
  function show(lights) {
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document.uri.toString() === lights.uri) {
        editor.setDecorations(step, lights.steps.map((range) => asRange(range)));
        editor.setDecorations(firing, lights.firings.map((range) => asRange(range)));
      }
    }
  }
  return [step, firing, server.onNotification("petrichor/lights", show)];
}

/**
 * @param {LanguageClient} server
 * @param {string} command
 */
async function send(server, command) {
  const editor = vscode.window.activeTextEditor;
  const where = [editor?.document.uri.toString(), { line: editor?.selection.active.line, character: 0 }];
  /** @type {{ done: boolean, message: string }} */
  const answer = await server.sendRequest("workspace/executeCommand", { command, arguments: where });
  // The status bar, unlike a notification, makes no links of a piece's text.
  const icon = answer.done ? "$(check)" : "$(error)";
  vscode.window.setStatusBarMessage(`${icon} ${answer.message.split("\n")[0]}`, MESSAGE_MILLISECONDS);
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const settings = vscode.workspace.getConfiguration("petrichor");
  const socket = settings.get("socket", "");
  const server = new LanguageClient(
    "petrichor",
    "Petrichor",
    { command: settings.get("program", "petrichor"), args: ["lsp", ...(socket ? ["--socket", socket] : [])] },
    { documentSelector: [{ language: "petri" }], initializationOptions: { lights: settings.get("lights", true) } },
  );
  client = server;
  context.subscriptions.push(
    ...followLights(server),
    ...COMMANDS.map((name) =>
      vscode.commands.registerCommand(`petri.${name}`, () => send(server, `petrichor.${name}`)),
    ),
  );
  await server.start();
}

function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
