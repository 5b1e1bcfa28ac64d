// Colours for CodeMirror, from the TextMate grammar that the VS Code extension uses.

import { Decoration, ViewPlugin } from "@codemirror/view";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

import rules from "../../../editors/vscode/trick.tmLanguage.json";

/** This runs on the page's thread, so it gives up on a line that would be slow. */
const LONGEST_LINE = 500;
const MOST_MILLISECONDS = 50;

export async function colours() {
  await oniguruma.loadWASM(await fetch("onig.wasm"));
  const registry = new textmate.Registry({ onigLib: oniguruma, loadGrammar: async () => rules });
  const grammar = await registry.loadGrammar(rules.scopeName);
  // The first use compiles the patterns, which should not count against any line.
  grammar.tokenizeLine('rule a "b": must c', null);

  // No pattern runs past the end of a line, so only the lines on show are read.
  function marks({ state: { doc }, viewport }) {
    const found = [];
    const deadline = performance.now() + MOST_MILLISECONDS * 4;
    for (let at = viewport.from; at <= viewport.to && performance.now() < deadline;) {
      const { from, to, text } = doc.lineAt(at);
      const start = text.slice(0, LONGEST_LINE);
      for (const token of grammar.tokenizeLine(start, null, MOST_MILLISECONDS).tokens) {
        const [scope, end] = [token.scopes.at(-1), Math.min(token.endIndex, start.length)];
        if (scope === rules.scopeName || end <= token.startIndex) continue;
        const mark = Decoration.mark({ attributes: { "data-scope": scope } });
        found.push(mark.range(from + token.startIndex, from + end));
      }
      at = to + 1;
    }
    return Decoration.set(found);
  }

  return ViewPlugin.define(
    (view) => ({
      marks: marks(view),
      update(change) {
        if (change.docChanged || change.viewportChanged) this.marks = marks(change.view);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}
