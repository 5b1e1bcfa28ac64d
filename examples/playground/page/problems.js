// Checks the text as it is typed, and lists what is wrong under the editor.

import { $, el, fill } from "../../web_table/static/felt/dom.js";
import { prose, some } from "./words.js";

const AFTER_A_KEY = 250;
/** Compiling every variant takes several times as long, so it waits for a real pause. */
const BEFORE_VARIANTS = 2500;
const MOST_LISTED = 50;

export class Problems {
  #python;
  #editor;
  #onChecked;
  #timer;

  /** `onChecked` is given the text, and whether it can be run. */
  constructor(python, editor, onChecked) {
    this.#python = python;
    this.#editor = editor;
    this.#onChecked = onChecked;
  }

  /** For a ruleset that has just been opened. */
  reset() {
    fill($("problems"));
    this.check(0);
  }

  check(delay = AFTER_A_KEY) {
    say("checking", "Checking…");
    this.#later(delay, false);
  }

  #later(delay, thorough) {
    clearTimeout(this.#timer);
    const timer = (this.#timer = setTimeout(() => {
      this.#run(thorough, () => timer === this.#timer);
    }, delay));
  }

  async #run(thorough, isLatest) {
    const { text } = this.#editor;
    try {
      const found = await this.#python.ask(["problems", text, thorough], isLatest);
      if (!isLatest()) return;
      const errors = found.filter((problem) => problem.severity === "error").length;
      this.#show(found, errors, text);
      if (thorough) return;
      this.#onChecked(text, errors === 0);
      if (errors === 0) this.#later(BEFORE_VARIANTS, true);
    } catch (error) {
      if (!isLatest()) return;
      const again = el("button.link", { onclick: () => this.reset() }, "Try again");
      say("error", "Not checked");
      fill($("problems"), el("li", { "data-severity": "error" }, error.message, " ", again));
    }
  }

  #show(found, errors, text) {
    const editor = this.#editor;
    const warnings = found.length - errors;
    const counts = [errors && some(errors, "error"), warnings && some(warnings, "warning")];
    const verdict = errors ? "error" : warnings ? "warning" : "fine";
    say(verdict, counts.filter(Boolean).join(", ") || "No mistakes");
    const row = ({ severity, start, message, hint, fixes }) =>
      el(
        "li",
        { "data-severity": severity },
        el("button.link", { onclick: () => editor.goTo(start) }, `Line ${start[0] + 1}`),
        [": ", prose(message)],
        el(
          "div.hint",
          {},
          prose(hint),
          fixes.map((fix) =>
            el("button.fix", { onclick: () => editor.mend(fix, text) }, prose(fix.title)),
          ),
        ),
      );
    editor.mark(found.slice(0, MOST_LISTED));
    editor.makeRoom(() => fill($("problems"), found.slice(0, MOST_LISTED).map(row)));
  }
}

function say(state, words) {
  $("app").dataset.verdict = state;
  fill($("verdict"), words);
}
