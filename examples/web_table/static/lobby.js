// The first page: pick a game and its house rules.

import { _, api } from "./api.js";
import { card } from "./felt/cards.js";
import { $, el, fill } from "./felt/dom.js";

const SHOW_CARDS = [
  ["A", "oros"],
  ["7", "copas"],
  ["K", "clubs"],
  ["Q", "hearts"],
  ["A", "spades"],
];

export async function openLobby() {
  fill(
    $("lobby-cards"),
    SHOW_CARDS.map(([rank, suit], i) => card({ rank, suit }, "div", { "--turn": i - 2 })),
  );
  $("host-name").value = localStorage.getItem("name") ?? "";
  // A server that has just started takes a few seconds to compile its games.
  $("lobby").hidden = false;
  const games = await api("games");
  const chosen = () => games[$("game").selectedIndex];
  fill(
    $("game"),
    games.map((game) => el("option", { value: game.id }, game.title)),
  );
  $("game").onchange = () => showGame(chosen());
  $("options").onchange = () => hideUnusable(chosen());
  $("new-table").onsubmit = (event) => {
    event.preventDefault();
    create(chosen()).catch((error) => fill($("lobby-error"), error.message));
  };
  showGame(chosen());
}

function showGame(game) {
  fill($("game-description"), game.description);
  fill($("game-error"), game.error);
  fill($("lobby-error"));
  $("open-table").disabled = $("players").disabled = Boolean(game.error);
  fill(
    $("players"),
    game.seat_counts.map((n) => el("option", { selected: n === game.seat_count }, n)),
  );
  const numbersFirst = game.options.toSorted((a, b) => isSwitch(a) - isSwitch(b));
  fill($("options"), numbersFirst.map(optionRow));
  $("house-rules").hidden = !game.options.length;
  hideUnusable(game);
}

const isSwitch = (option) => typeof option.default === "boolean";
const inputFor = (name) => $(`option-${name}`);

function optionInput(option) {
  const id = `option-${option.name}`;
  if (option.choices.length) {
    const named = (value, at) =>
      el("option", { value, selected: value === option.value }, option.choice_labels[at]);
    return el("select", { id }, ...option.choices.map(named));
  }
  const kind = isSwitch(option)
    ? { type: "checkbox", checked: option.value }
    : { type: "number", value: option.value, min: option.low, max: option.high, required: true };
  return el("input", { id, ...kind });
}

const optionRow = (option) => el("label.option", {}, optionInput(option), option.label);

/** `needs` is a variant's name, or `style=chicago` for one that goes with a named value. */
function isChosen(needs) {
  const [name, value] = needs.split("=");
  const input = inputFor(name);
  return value ? input.value === value : input.checked;
}

/** An option that a variant declares can be set only with that variant on. */
function hideUnusable(game) {
  for (const { name, needs } of game.options) {
    const input = inputFor(name);
    input.disabled = input.parentNode.hidden = Boolean(needs) && !isChosen(needs);
  }
}

/** The browser's own check says nothing about a field that is folded away. */
function check(game) {
  if (!$("host-name").value.trim()) {
    $("host-name").focus();
    throw new Error(_("Give your name first"));
  }
  const wrong = game.options.find(({ name }) => !inputFor(name).checkValidity());
  if (!wrong) return;
  $("house-rules").open = true;
  inputFor(wrong.name).focus();
  const needsRange = wrong.low !== null && wrong.high !== null;
  throw new Error(
    needsRange
      ? _("{label}: give a whole number from {low} to {high}", wrong)
      : _("{label}: give a whole number", wrong),
  );
}

async function create(game) {
  check(game);
  const options = { players: Number($("players").value) };
  for (const option of game.options) {
    const input = inputFor(option.name);
    const typed = option.choices.length ? input.value : Number(input.value);
    const value = isSwitch(option) ? input.checked : typed;
    if (!input.disabled && value !== option.value) options[option.name] = value;
  }
  const { table } = await api("tables", { game: game.id, options });
  localStorage.setItem("name", $("host-name").value);
  sessionStorage.setItem("opened", table);
  location.assign(`/t/${table}`);
}
