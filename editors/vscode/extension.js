const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("houserules").get("path"), args: ["lsp"] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "houserules" }));
  client = new LanguageClient("houserules", "houserules", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
