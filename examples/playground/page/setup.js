// The table's size, the ruleset's options and variants, the bots' level and the seed.

import { $, el, fill } from "../../web_table/static/felt/dom.js";

export class Setup {
  /** Only what the user has chosen, so that a new default in the text takes effect. */
  options = {};
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    $("players").onchange = () => this.#choose("players", Number($("players").value));
    $("level").onchange = onChange;
    $("seed").onchange = () => $("seed").reportValidity() && onChange();
  }

  get level() {
    return $("level").value;
  }

  /** The seed that was typed in, or `null`. */
  get seed() {
    return $("seed").value && $("seed").checkValidity() ? Number($("seed").value) : null;
  }

  /** Show what the game was really dealt with, and forget any choice that it could not take. */
  show({ seat_count, seat_counts, options }) {
    const values = new Map(options.map(({ name, value }) => [name, value]));
    values.set("players", seat_count);
    const taken = ([name, value]) => values.get(name) === value;
    this.options = Object.fromEntries(Object.entries(this.options).filter(taken));
    const size = (n) => el("option", { value: n, selected: n === seat_count }, `${n} players`);
    fill($("players"), seat_counts.map(size));
    $("players").disabled = seat_counts.length < 2;

    // `needs` is a variant's name, or `style=chicago` for one that goes with a named value.
    const isOn = ([name, value = true]) => values.get(name) === value;
    const usable = options.filter(({ needs }) => !needs || isOn(needs.split("=")));
    const focused = document.activeElement.id;
    fill(
      $("options"),
      usable.map((option) => el("label", {}, el("span", {}, option.label), this.#input(option))),
    );
    if (focused.startsWith("option-")) $(focused)?.focus();
  }

  #input({ name, value, low, high, choices, choice_labels: labels }) {
    const field = (tag, attributes, read, children) =>
      el(
        tag,
        {
          id: `option-${name}`,
          onchange: ({ target }) => target.reportValidity() && this.#choose(name, read(target)),
          ...attributes,
        },
        children,
      );
    const choice = (each, at) =>
      el("option", { value: each, selected: each === value }, labels[at]);
    if (choices.length) return field("select", {}, (it) => it.value, choices.map(choice));
    if (typeof value === "boolean")
      return field("input", { type: "checkbox", checked: value }, (it) => it.checked);
    const number = { type: "number", value, min: low, max: high, required: true };
    return field("input", number, (it) => Number(it.value));
  }

  #choose(name, value) {
    this.options = { ...this.options, [name]: value };
    this.#onChange();
  }
}
