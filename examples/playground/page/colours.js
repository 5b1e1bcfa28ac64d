// Colours for CodeMirror, from the TextMate grammar that the VS Code extension uses.

import { Decoration, ViewPlugin } from "@codemirror/view";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

import rules from "../../../editors/vscode/trick.tmLanguage.json";

/** This runs on the page's thread, so it reads only so much of a line, and so long at a time. */
const LONGEST_LINE = 500;
const MOST_MILLISECONDS = 50;

export async function colours() {
  await oniguruma.loadWASM(await fetch("onig.wasm"));
  const registry = new textmate.Registry({ onigLib: oniguruma, loadGrammar: async () => rules });
  const grammar = await registry.loadGrammar(rules.scopeName);

  const pieces = (text) =>
    grammar
      .tokenizeLine(text, null)
      .tokens.map(({ scopes, startIndex, endIndex }) => ({
        scope: scopes.at(-1),
        start: startIndex,
        end: Math.min(endIndex, text.length),
      }))
      .filter(({ scope, start, end }) => scope !== rules.scopeName && start < end);

  class Colours {
    /** The pieces of each line on show, by its text. No pattern runs past the end of a line. */
    #known = new Map();
    #rest = null;

    constructor(view) {
      this.#paint(view);
    }

    update({ view, docChanged, viewportChanged }) {
      if (docChanged || viewportChanged || this.#rest) this.#paint(view);
    }

    destroy() {
      clearTimeout(this.#rest);
    }

    #paint(view) {
      const { doc } = view.state;
      const [known, marks] = [new Map(), []];
      let [spent, isDone] = [0, true];
      for (let at = view.viewport.from; at <= view.viewport.to; at = doc.lineAt(at).to + 1) {
        const line = doc.lineAt(at);
        const text = line.text.slice(0, LONGEST_LINE);
        const began = performance.now();
        const found = this.#known.get(text) ?? (spent < MOST_MILLISECONDS && pieces(text));
        if (!this.#known.has(text)) spent += performance.now() - began;
        if (found) known.set(text, found);
        else isDone = false;
        for (const { scope, start, end } of found || []) {
          const mark = Decoration.mark({ attributes: { "data-scope": scope } });
          marks.push(mark.range(line.from + start, line.from + end));
        }
      }
      [this.#known, this.marks] = [known, Decoration.set(marks)];
      clearTimeout(this.#rest);
      this.#rest = isDone ? null : setTimeout(() => view.dispatch({}));
    }
  }

  return ViewPlugin.fromClass(Colours, { decorations: (plugin) => plugin.marks });
}
