// Your hand and your moves. The payload says what is legal; this only shows it.

import { card, phrase } from "./cards.js";
import { $, el, fill } from "./dom.js";

const MOST_IN_A_PHONE_ROW = 14;

export class Controls {
  #send;
  #refuse;
  #now;
  #usingKeys = false;
  /** Which of the payload's `card_moves` a card is for, where there are several. */
  #way = 0;
  /** Places in the hand. Nothing is sent until the choice is confirmed. */
  #selected = new Set();
  /** For a verb with several arguments, which row of its buttons is open. */
  #openRows = new Map();

  constructor(send, refuse) {
    this.#send = send;
    this.#refuse = refuse;
    addEventListener("pointerdown", () => (this.#usingKeys = false));
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  show(now, isChanged) {
    const question = (payload) => JSON.stringify([payload?.hand, payload?.card_moves]);
    if (question(now) !== question(this.#now)) [this.#way, this.#selected] = [0, new Set()];
    this.#now = now;
    if (!isChanged) return;
    this.#openRows.clear();
    fill($("prompt"), phrase(now.prompt));
    this.#drawHand();
    this.#drawActions();
    if (this.#usingKeys && document.activeElement === document.body) choices()[0]?.focus();
  }

  get #cardMoves() {
    return this.#now.card_moves[this.#way];
  }

  #answer(message) {
    this.#send({ ...message, at: this.#now.at, picked: this.#now.picked });
  }

  /** The attributes of something that makes a move, or says why it cannot. */
  #control({ move, refusal }, act) {
    // The second half of a double click would land on whatever took this one's place.
    act ??= (event) => event.detail > 1 || this.#answer({ type: "move", move });
    return {
      "data-move": move,
      "aria-disabled": String(Boolean(refusal)),
      onclick: refusal ? () => this.#refuse(refusal) : act,
    };
  }

  #drawHand() {
    const { hand, words, prompt } = this.#now,
      way = this.#cardMoves;
    const phoneRows = Math.ceil(hand.length / MOST_IN_A_PHONE_ROW) || 1;
    $("hand").style.setProperty("--gaps", Math.max(1, hand.length - 1));
    $("hand").style.setProperty(
      "--phone-gaps",
      Math.max(1, Math.ceil(hand.length / phoneRows) - 1),
    );
    $("hand").dataset.choosing = way !== undefined;
    fill(
      $("hand"),
      hand.map((held, at) => {
        const offer = (!held.picked && way?.moves[held.card.id]) || { refusal: prompt };
        const node = card(held.card, "button", {
          ...this.#control(offer, way?.confirm ? () => this.#toggle(at) : null),
          "aria-pressed": way?.confirm && String(held.picked || this.#selected.has(at)),
          "data-trump": String(held.trump),
          "data-new": String(held.new),
        });
        if (held.new) node.append(el("span.badge", { title: words.new }));
        if (held.new) node.setAttribute("aria-description", words.new);
        return node;
      }),
    );
  }

  #toggle(at) {
    const selected = this.#selected,
      { most } = this.#cardMoves;
    this.#refuse(null);
    if (!selected.delete(at)) selected.add(at);
    // One card too many takes the place of the card chosen before it.
    if (selected.size > most) selected.delete([...selected].at(-2));
    for (const [place, node] of [...$("hand").children].entries())
      node.setAttribute("aria-pressed", this.#now.hand[place].picked || selected.has(place));
    this.#drawActions();
  }

  #drawActions() {
    const { card_moves: ways, buttons, speaking, words, can_restart } = this.#now;
    const toggle = (label, isOn, onclick, id) =>
      el("button", { id, "aria-pressed": String(isOn), onclick }, phrase(label));
    const useWay = (at) => {
      [this.#way, this.#selected] = [at, new Set()];
      this.#drawHand();
      this.#drawActions();
      $("actions").children[at].focus();
    };
    fill(
      $("actions"),
      ways.length > 1 &&
        ways.map((way, at) => toggle(way.label, at === this.#way, () => useWay(at))),
      this.#cardMoves?.confirm && this.#confirmButton(),
      this.#selected.size === 0 && buttons.map((group) => this.#group(group)),
      speaking !== null &&
        toggle(words.speak, speaking, () => this.#send({ type: "speak", on: !speaking }), "speak"),
      can_restart &&
        el(
          "button.primary",
          { id: "again", onclick: () => this.#send({ type: "play_again" }) },
          words.again,
        ),
    );
  }

  #confirmButton() {
    const { confirm, least, moves } = this.#cardMoves,
      chosen = [...this.#selected].map((at) => moves[this.#now.hand[at].card.id].move);
    return el(
      "button.primary",
      {
        id: "confirm",
        disabled: chosen.length < least,
        onclick: () => this.#answer({ type: "choose", moves: chosen }),
      },
      confirm[chosen.length],
    );
  }

  /** A verb's buttons. With several arguments, as in "bid 3 hearts", the first ones pick a row. */
  #group(group) {
    const button = (it) =>
      el("button.move", { "aria-label": it.name, ...this.#control(it) }, phrase(it.label));
    if (group.move) return button(group);
    const { label, rows } = group,
      open = this.#openRows.get(label) ?? 0;
    const openRow = (at) => {
      this.#openRows.set(label, at);
      this.#drawActions();
      $("actions").querySelector('.tab[aria-pressed="true"]').focus();
    };
    const tab = (row, at) =>
      el(
        "button.tab",
        { "aria-pressed": String(at === open), onclick: () => openRow(at) },
        phrase(row.label),
      );
    const hasTabs = rows[0].label !== null;
    return el("div.group", {}, [
      hasTabs && el("div.group.dense", {}, el("span", {}, label), rows.map(tab)),
      rows.map((row, at) =>
        el(
          "div.group",
          { hidden: at !== open, class: (hasTabs || row.buttons.length > 3) && "dense" },
          !hasTabs && el("span", {}, label),
          row.buttons.map(button),
        ),
      ),
    ]);
  }

  /** Arrows step through the choices. Enter, Space and Tab work as on any button. */
  #onKey(event) {
    this.#usingKeys = true;
    // A held key would otherwise go on to make the next move too.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTyping = event.target.closest("input, select, textarea, dialog, [contenteditable]");
    if (!step || event.altKey || event.metaKey || isTyping) return;
    const all = choices(),
      at = all.indexOf(document.activeElement);
    all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length)?.focus();
    event.preventDefault();
  }
}

const choices = () =>
  [...$("mine").querySelectorAll('button:enabled:not([aria-disabled="true"])')].filter(
    (button) => !button.closest("[hidden]"),
  );
