// CodeMirror, with the language server's answers from `trickrules.editing`.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { indentService, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";

import language from "../../../editors/vscode/language-configuration.json";
import { el } from "../../web_table/static/felt/dom.js";
import { colours } from "./colours.js";
import { prose } from "./words.js";

const OPENS_A_BLOCK = new RegExp(language.onEnterRules[0].beforeText);

/** The rest of a wrapped line stands further in than its start, so that blocks keep their shape. */
const hangingIndents = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const lines = [];
  for (let at = viewport.from; at <= viewport.to; at = doc.lineAt(at).to + 1) {
    const { from, text } = doc.lineAt(at);
    const style = `--hang: ${text.match(/^ {0,16}/)[0].length + 2}ch`;
    lines.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(lines);
});

export class Editor {
  #view;
  #extensions;

  constructor(parent, python, onEdit) {
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      search({ top: true }),
      closeBrackets(),
      highlightActiveLine(),
      highlightSpecialChars(),
      EditorView.lineWrapping,
      hangingIndents,
      EditorView.contentAttributes.of({ "aria-label": "The ruleset" }),
      EditorState.languageData.of(() => [
        {
          commentTokens: { line: language.comments.lineComment },
          closeBrackets: { brackets: language.autoClosingPairs.map((pair) => pair.open) },
        },
      ]),
      indentUnit.of("    "),
      indentService.of(indentation),
      autocompletion({ override: [(context) => complete(python, context)], icons: false }),
      hoverTooltip((view, at) => describe(python, view, at), { hideOnChange: true }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      EditorView.updateListener.of((change) => change.docChanged && onEdit(this.text)),
    ];
    this.#view = new EditorView({ parent, extensions: this.#extensions });
    colours().then((plugin) => {
      this.#extensions.push(plugin);
      this.#view.dispatch({ effects: StateEffect.appendConfig.of(plugin) });
    }, console.error);
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Another ruleset, with a history of its own. */
  open(text) {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  /** An edit that can be undone, and that leaves the cursor on its line. */
  replace(text) {
    const { doc, selection } = this.#view.state;
    if (text === this.text) return;
    const [line] = placeOf(doc, selection.main.head);
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    this.goTo([line, 0]);
  }

  goTo(place) {
    const anchor = offsetOf(this.#view.state.doc, place);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }

  /** A fix is for one text. After any other edit its place may be wrong, so it does nothing. */
  mend(fix, text) {
    if (text !== this.text) return;
    this.#view.dispatch({ changes: { ...rangeOf(this.#view.state.doc, fix), insert: fix.text } });
    this.#view.focus();
  }

  /** Do something that may shorten the editor, and keep the cursor in sight if it was. */
  makeRoom(change) {
    const view = this.#view;
    const { head } = view.state.selection.main;
    const [cursor, box] = [view.coordsAtPos(head), view.scrollDOM.getBoundingClientRect()];
    change();
    if (view.hasFocus && cursor && cursor.top >= box.top && cursor.top < box.bottom)
      view.dispatch({ effects: EditorView.scrollIntoView(head) });
  }

  mark(problems) {
    const { state } = this.#view;
    const text = this.text;
    const marks = problems.map((problem) => ({
      ...rangeOf(state.doc, problem),
      severity: problem.severity,
      message: problem.message,
      renderMessage: () =>
        el("div", {}, prose(problem.message), el("div.hint", {}, prose(problem.hint))),
      actions: problem.fixes.map((fix) => ({
        name: fix.title.replaceAll("`", ""),
        apply: () => this.mend(fix, text),
      })),
    }));
    this.#view.dispatch(setDiagnostics(state, marks));
  }
}

function offsetOf(doc, [line, column]) {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + column, to);
}

function placeOf(doc, offset) {
  const line = doc.lineAt(offset);
  return [line.number - 1, offset - line.from];
}

const rangeOf = (doc, { start, end }) => ({ from: offsetOf(doc, start), to: offsetOf(doc, end) });

/** As deep as the line above, and a level more if that opens a block. */
function indentation(context, at) {
  const isNew = context.simulatedBreak === at;
  const above = context.lineAt(isNew ? at : Math.max(0, at - 1), -1);
  return context.lineIndent(above.from, -1) + (OPENS_A_BLOCK.test(above.text) ? context.unit : 0);
}

// The list of problems reports a failure of Python, so these two only go without an answer.

async function complete(python, context) {
  const { doc } = context.state;
  if (!context.explicit && !context.matchBefore(/[\p{L}_.][\p{L}\p{N}_]*$/u)) return null;
  const request = ["completions", doc.toString(), placeOf(doc, context.pos)];
  const found = await python.ask(request, () => !context.aborted).catch(() => null);
  if (!found) return null;
  return {
    from: offsetOf(doc, found.start),
    validFor: /^[\p{L}\p{N}_]*$/u,
    options: found.words.map(({ word, detail, help }, at) => ({
      label: word,
      detail: detail.split("\n")[0],
      info: help ? () => el("div.help", {}, prose(help, true)) : undefined,
      sortText: String(at).padStart(5, "0"),
    })),
  };
}

async function describe(python, view, at) {
  const { doc } = view.state;
  const request = ["hover", doc.toString(), placeOf(doc, at)];
  const found = await python.ask(request, () => view.state.doc === doc).catch(() => null);
  if (!found) return null;
  const { from, to } = rangeOf(doc, found);
  const code = found.code ? el("pre", {}, found.code) : null;
  const dom = el("div.help", {}, prose(found.summary, true), code);
  return { pos: from, end: to, create: () => ({ dom }) };
}
