// The tabs. Only the panel on show is kept up with the text, and only with text that compiles.

import { $, el, fill } from "../../web_table/static/felt/dom.js";
import { showExamples, showRules } from "./reading.js";
import { Table } from "./table.js";
import { fault } from "./words.js";

/** Where the editor has a tab of its own, as in `page.css`. */
const NARROW = matchMedia("(max-width: 900px)");
const TABS = [...$("tabs").children];

export class Panels {
  #python;
  #editor;
  #table;
  #tab;
  /** The last text that compiled, and whether the editor's has errors. */
  #text = null;
  #hasErrors = false;
  /** For each panel, what it shows or is working out. */
  #jobs = {};

  constructor(python, editor) {
    this.#python = python;
    this.#editor = editor;
    this.#table = new Table(python, (error) => this.#fail("play", error));
    for (const tab of TABS) tab.onclick = () => this.select(tab.dataset.tab);
    $("tabs").onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      // The felt would take the arrows for its cards.
      event.stopPropagation();
      const shown = TABS.filter((tab) => tab.offsetParent);
      const next = shown.at((shown.indexOf(event.target) + step) % shown.length);
      next.focus();
      next.click();
    };
    NARROW.onchange = () => this.select($("source").matches(":focus-within") ? "edit" : this.#tab);
    this.select("edit");
  }

  select(name) {
    this.#tab = $("app").dataset.tab = name === "edit" && !NARROW.matches ? "play" : name;
    for (const tab of TABS) {
      const isOn = tab.dataset.tab === this.#tab;
      [tab.ariaSelected, tab.tabIndex] = [isOn, isOn ? 0 : -1];
      if (tab.dataset.tab !== "edit") $(`panel-${tab.dataset.tab}`).hidden = !isOn;
    }
    this.#refresh();
  }

  /** For a ruleset that has just been opened. */
  reset() {
    [this.#text, this.#hasErrors, this.#jobs] = [null, false, {}];
    this.#table.reset();
    for (const id of ["rulebook", "examples-list", "examples-sum"]) fill($(id));
    for (const name of ["play", "examples", "rules"]) this.#fail(name, null);
    this.#refresh();
  }

  checked(text, compiles) {
    this.#hasErrors = !compiles;
    if (compiles) this.#text = text;
    this.#refresh();
  }

  #goTo = (place) => {
    if (NARROW.matches) this.select("edit");
    this.#editor.goTo(place);
  };

  #refresh() {
    const [tab, text, python] = [this.#tab, this.#text, this.#python];
    const { options } = this.#table;
    $("unsound").hidden = !this.#hasErrors;
    fill(
      $("unsound"),
      text === null ? "Mend the errors to run this" : "Showing the last version without errors",
    );
    if (tab !== "play" || text === null) this.#table.hide();
    if (text === null) return;
    if (tab === "play") this.#table.show(text);
    if (tab === "examples")
      this.#run(tab, text, (isWanted) => showExamples(python, text, isWanted, this.#goTo));
    if (tab === "rules")
      this.#run(tab, JSON.stringify([text, options]), (isWanted) =>
        showRules(python, text, options, isWanted),
      );
  }

  /** A job stops when there is a newer one, or when its panel is left. */
  async #run(name, key, work) {
    if (this.#jobs[name]?.key === key) return;
    const job = (this.#jobs[name] = { key });
    const isWanted = () => {
      if (this.#jobs[name] === job && this.#tab !== name) delete this.#jobs[name];
      return this.#jobs[name] === job;
    };
    this.#fail(name, null);
    await work(isWanted).catch((error) => isWanted() && this.#fail(name, error));
  }

  #fail(name, error) {
    const again = () => {
      delete this.#jobs[name];
      this.#refresh();
    };
    $(`panel-${name}`).dataset.failed = Boolean(error);
    fill(
      $(`panel-${name}`).querySelector(".failure"),
      error && [
        el("h2", {}, error.details?.line ? "The ruleset fails" : "This did not finish"),
        fault(error.details ?? error, this.#goTo),
        el("button", { onclick: again }, "Try again"),
      ],
    );
  }
}
