// Colours texts with VS Code's own tokeniser. Run it in the extension's folder, with a JSON list of
// texts as input. For each line of each text it gives the pieces, each with its scopes.

const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const [{ scopeName, path }] = require("./package.json").contributes.grammars;
  const registry = new textmate.Registry({
    onigLib: oniguruma,
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(path, "utf8"), path),
  });
  const grammar = await registry.loadGrammar(scopeName);
  const coloured = JSON.parse(fs.readFileSync(0, "utf8")).map((text) => {
    let stack = textmate.INITIAL;
    return text.split("\n").map((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
      stack = ruleStack;
      return tokens.map((each) => [line.slice(each.startIndex, each.endIndex), each.scopes]);
    });
  });
  console.log(JSON.stringify(coloured));
}

main();
