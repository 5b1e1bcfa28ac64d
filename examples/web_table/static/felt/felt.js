// One seat's picture of a match. It draws what `payload.py` makes and hands moves to a callback,
// so it knows no server, no game and no language.
//
//   const felt = new Felt(element, (message) => …);
//   felt.show(payload);

import { phrase } from "./cards.js";
import { Controls } from "./controls.js";
import { $, el, fill } from "./dom.js";
import { drawMiddle, drawSeats, drawTrick } from "./seats.js";
import { addToLog, lastTrick, sheet } from "./sidebar.js";

export class Felt {
  #root;
  #controls;
  #shown = null;

  /** The felt fills `root`, which must have a height. A page holds one felt. */
  constructor(root, send) {
    const part = (id, tag = "div", ...children) => el(tag, { id }, children);
    const side = (name) => el("div.side", { id: `side-${name}` });
    this.#root = root;
    root.classList.add("felt");
    fill(
      root,
      part(
        "play",
        "main",
        part("table", "div", part("cloth"), ["top", "left", "right"].map(side), part("trick")),
        side("bottom"),
        part("middle"),
        part(
          "mine",
          "section",
          part(
            "question",
            "div",
            el("p.error", { id: "refusal", role: "alert" }),
            el("p", { id: "prompt", role: "status" }),
            part("actions"),
          ),
          part("hand"),
        ),
      ),
      el(
        "aside",
        {},
        el("button", { id: "close-scores", onclick: () => this.toggleScores() }),
        el("section", { id: "scores", tabindex: 0 }),
        part("last-trick", "section"),
        el(
          "section",
          { id: "story", tabindex: 0 },
          el("ol.log", { id: "log", "aria-live": "polite" }),
        ),
      ),
    );
    this.#controls = new Controls((message) => {
      this.refuse(null);
      send(message);
    }, this.refuse);
  }

  show(now) {
    const before = now.continues ? this.#shown : null;
    // Redrawing what is unchanged would swallow a tap, and restart its animation.
    const changed = (...keys) =>
      !before || keys.some((key) => JSON.stringify(before[key]) !== JSON.stringify(now[key]));
    this.#shown = now;
    Object.assign(this.#root.dataset, {
      phase: now.phase,
      crowded: now.seats.length > 5,
      packed: now.seats.length > 7,
    });
    if (!before) this.#label(now.words);
    if (changed("seats")) drawSeats(now, before);
    if (changed("trick")) drawTrick(now, before);
    if (changed("piles", "facts")) drawMiddle(now);
    if (changed("prompt", "hand", "card_moves", "buttons")) this.refuse(null);
    this.#controls.show(now, changed("prompt", "hand", "card_moves", "buttons", "speaking"));
    if (changed("sheet")) {
      fill($("scores"), sheet(now.sheet));
      $("scores").scrollTop = $("scores").scrollHeight;
    }
    if (changed("last_trick")) fill($("last-trick"), lastTrick(now.last_trick));
    addToLog(before ? $("log") : fill($("log")), now.log);
  }

  /** Say why a move was not made. */
  refuse(words) {
    fill($("refusal"), phrase(words));
  }

  /** On a small screen, the score sheet and the log slide over the table. */
  toggleScores() {
    if (this.#root.classList.toggle("scores-open")) $("close-scores").focus();
    $("scores").scrollTop = $("scores").scrollHeight;
  }

  #label(words) {
    fill($("close-scores"), words.close);
    for (const id of ["mine", "scores", "story"]) $(id).setAttribute("aria-label", words[id]);
  }
}
