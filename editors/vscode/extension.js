// Starts `trickrules lsp`, which does all the work but the colours.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SETTING = "trickrules.path";
let client;

async function start() {
  const command = vscode.workspace.getConfiguration().get(SETTING);
  const starting = new LanguageClient(
    "trickrules",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "trick" })),
    },
  );
  try {
    await starting.start();
    client = starting;
  } catch {
    const message =
      `"${command} lsp" did not start. Install trickrules with its "editor" extra, ` +
      `and set ${SETTING} if it is not on PATH.`;
    vscode.window.showErrorMessage(message, "Open settings").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
    });
  }
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

exports.activate = (context) => {
  // One after another, so that quick edits of the setting leave a single server.
  let started = start();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) started = started.then(stop).then(start, start);
    }),
  );
};

exports.deactivate = stop;
