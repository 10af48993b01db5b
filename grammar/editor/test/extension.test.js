// VS Code's own modules exist only inside it, so stand-ins record what the extension asks of them.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const vm = require("node:vm");

function extension({ setting, starts }) {
  const seen = { warnings: [], stopped: false };
  const modules = {
    vscode: {
      workspace: { getConfiguration: () => ({ get: () => setting }) },
      window: { showWarningMessage: (message) => seen.warnings.push(message) },
    },
    "vscode-languageclient/node": {
      LanguageClient: class {
        constructor(id, name, server) {
          seen.commandLine = [server.command, ...server.args].join(" ");
        }
        async start() {
          if (!starts) throw new Error("ENOENT");
        }
        stop() {
          seen.stopped = true;
        }
      },
    },
  };
  const module = {};
  const source = fs.readFileSync(path.join(__dirname, "..", "extension.js"), "utf8");
  vm.runInNewContext(source, { module, require: (name) => modules[name] });
  return { ...module.exports, seen };
}

test("it starts and stops the language server that the setting names", async () => {
  const { activate, deactivate, seen } = extension({ setting: "/opt/movebook", starts: true });
  await activate();
  deactivate();
  assert.deepEqual(seen, { commandLine: "/opt/movebook lsp", warnings: [], stopped: true });
});

test("it says what to do when the server does not start", async () => {
  const { activate, deactivate, seen } = extension({ setting: "", starts: false });
  await activate();
  deactivate();
  assert.match(seen.warnings[0], /"movebook lsp".*movebook\.path/);
  assert.equal(seen.stopped, false);
});
