// A match against bots, on the web table's felt.

import { $, fill } from "../../web_table/static/felt/dom.js";
import { Felt } from "../../web_table/static/felt/felt.js";
import { Failure } from "./python.js";
import { Setup } from "./setup.js";

/** Milliseconds between moves, so that people can follow them. */
const PAUSE = 550;
/** While the user types, each deal soon gives way to another, and is not worth learning. */
const BEFORE_LEARNING = 1500;
const anySeed = () => Math.floor(Math.random() * 1e6);

export class Table {
  #python;
  #onFailure;
  #felt = new Felt($("felt"), (message) => this.#answer(message));
  #setup = new Setup(() => this.#deal());
  #text = null;
  #seed = anySeed();
  /** `{text, life, hasMoved, nextAt}`. A reply for any other match is dropped. */
  #match = null;
  #isOnShow = false;
  /** Each payload's log goes on from the one before, so they are shown in order. */
  #steps = Promise.resolve();

  /** `onFailure` is given an error, or `null` when there is a fresh start. */
  constructor(python, onFailure) {
    this.#python = python;
    this.#onFailure = onFailure;
    $("deal").onclick = () => this.#deal(anySeed());
    $("redeal").onclick = () => this.#deal();
    $("show-scores").onclick = () => this.#felt.toggleScores();
  }

  get options() {
    return this.#setup.options;
  }

  /** For a ruleset that has just been opened. */
  reset() {
    [this.#match, this.#text, this.#setup.options] = [null, null, {}];
    $("felt").hidden = $("redeal").hidden = true;
    fill($("round"));
  }

  /** A match that the user has begun is left to them. Any other is dealt again, with its cards. */
  show(text) {
    const match = this.#match;
    [this.#text, this.#isOnShow] = [text, true];
    if (!match || (match.text !== text && !match.hasMoved)) return this.#deal();
    $("redeal").hidden = match.text === text;
    this.#runBots(match);
  }

  /** Bots wait while nobody is watching. */
  hide() {
    this.#isOnShow = false;
  }

  #deal(seed = this.#seed) {
    if (this.#text === null) return;
    const { options, level } = this.#setup;
    const match = (this.#match = { text: this.#text, nextAt: null });
    this.#seed = this.#setup.seed ?? seed;
    $("seed").placeholder = this.#seed;
    $("redeal").hidden = true;
    $("felt").ariaBusy = true;
    this.#onFailure(null);
    this.#step(match, ["deal", match.text, options, level, this.#seed]);
    setTimeout(() => match === this.#match && this.#step(match, ["prepare"]), BEFORE_LEARNING);
  }

  #answer(message) {
    const match = this.#match;
    if (message.type === "play_again") return this.#deal(anySeed());
    if (!match || $("felt").ariaBusy === "true") return;
    match.hasMoved = true;
    this.#step(match, ["answer", message]);
  }

  async #runBots(match) {
    if (match.isRunning) return;
    match.isRunning = true;
    while (match === this.#match && match.nextAt !== null && this.#isOnShow)
      await this.#step(match, ["move_bot"], match.nextAt);
    match.isRunning = false;
  }

  /** A bot thinks during the pause, and its move is shown no sooner than `notBefore`. */
  #step(match, request, notBefore = 0) {
    const isWanted = () => match === this.#match;
    const step = async () => {
      if (!isWanted()) return;
      if (request[0] !== "deal" && match.life !== this.#python.life)
        throw new Failure({ message: "The match was lost when Python was stopped." });
      const reply = await this.#python.ask(request, isWanted);
      match.life = this.#python.life;
      if (isWanted())
        await new Promise((done) => setTimeout(done, Math.max(0, notBefore - Date.now())));
      if (isWanted() && reply) this.#draw(match, reply);
    };
    return (this.#steps = this.#steps.then(step).catch((error) => {
      if (!isWanted()) return;
      this.#match = null;
      this.#onFailure(error);
    }));
  }

  #draw(match, { game, felt, pace, refused }) {
    if (refused) return this.#felt.refuse(refused);
    if (game) this.#setup.show(game);
    $("felt").hidden = $("felt").ariaBusy = false;
    $("felt").dataset.at = felt.at;
    fill($("round"), felt.round);
    this.#felt.show(felt);
    match.nextAt = pace === null ? null : Date.now() + pace * PAUSE;
    this.#runBots(match);
  }
}
