// Starts `gumption lsp`, which does all the work.

import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/** Restarts wait for each other, so that no two servers run. */
let restarting = Promise.resolve();

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  const output = window.createOutputChannel("gumption", { log: true });
  const restart = () => (restarting = restarting.then(deactivate).then(() => start(output)));
  context.subscriptions.push(
    output,
    commands.registerCommand("gumption.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("gumption") && restart()),
  );
  restart();
}

export async function deactivate() {
  const running = client;
  client = undefined;
  // One that has crashed cannot be stopped, and need not be.
  await running?.dispose().catch(() => {});
}

/** @param {import("vscode").LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const settings = workspace.getConfiguration("gumption");
  const command = settings.get("program") || "gumption";
  client = new LanguageClient(
    "gumption",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "gumption" })),
      initializationOptions: { tasks: settings.get("tasks") || undefined },
      outputChannel,
    },
  );
  await client.start().catch(() => void offerSetting(command));
}

/** @param {string} command */
async function offerSetting(command) {
  const message = `Cannot start "${command} lsp". Install gumption, or say where the program is.`;
  if (await window.showErrorMessage(message, "Open the Setting")) {
    await commands.executeCommand("workbench.action.openSettings", "gumption.program");
  }
}
