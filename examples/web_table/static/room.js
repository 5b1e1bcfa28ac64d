// The page of one table: it seats people, joins the felt to the socket, and has the dialogs.

import { _, api } from "./api.js";
import { connect } from "./connection.js";
import { phrase } from "./felt/cards.js";
import { $, classes, el, fill } from "./felt/dom.js";
import { Felt } from "./felt/felt.js";
import { addToLog, rulebook, sheet } from "./felt/sidebar.js";

export async function openRoom(table) {
  const game = await api(`tables/${table}`);
  let latest,
    askedAgain = false;
  const felt = new Felt($("felt"), (message) => {
    askedAgain = message.type === "play_again";
    send(message);
  });

  const send = connect(table, {
    update(update) {
      latest = update;
      drawRoom(game, update);
      if (update.felt) felt.show(update.felt);
      else drawWaiting(game, update, sit);
      if (update.last_match) drawLastMatch(update.last_match, update.seat !== null && !askedAgain);
      if (update.last_match) askedAgain = false;
      if (sessionStorage.getItem("opened") === table) {
        sessionStorage.removeItem("opened");
        sit(0);
      }
    },
    refused({ parts, message }) {
      if (latest?.felt) felt.refuse(parts ?? message);
      else fill($("waiting-error"), message);
    },
    online(online) {
      fill($("connection"), !online && _("Reconnecting…"));
      $("room").dataset.online = online;
    },
  });

  function sit(seat) {
    const name = $("guest-name").value;
    if (!name.trim()) $("guest-name").focus();
    localStorage.setItem("name", name);
    fill($("waiting-error"));
    send({ type: "sit", seat, name });
  }

  $("waiting").onsubmit = (event) => {
    event.preventDefault();
    if (latest.seat === null) sit(latest.seats.indexOf(null));
  };
  $("add-bots").onclick = () => send({ type: "add_bots" });
  $("restart").onclick = () => send({ type: "play_again" });
  $("show-scores").onclick = () => felt.toggleScores();
  $("show-leave").onclick = () =>
    latest.felt && latest.felt.phase !== "over" ? $("leave").showModal() : send({ type: "leave" });
  $("hand-over").onclick = () => send({ type: "leave" });
  $("retire").onclick = () => send({ type: "leave", retire: true });
  $("show-last").onclick = () => $("last-match").showModal();
  $("show-menu").onclick = () => $("menu").classList.toggle("open");
  addEventListener("click", ({ target }) => {
    if (!target.closest("#show-menu, select")) $("menu").classList.remove("open");
  });
  setUpInvitation();
  setUpRules(table, game);
  $("room").hidden = false;
}

function drawRoom(game, { felt, seat, failure }) {
  document.title = felt?.phase === "mine" ? `${_("Your turn")} · ${game.title}` : game.title;
  fill($("round"), felt?.round);
  Object.assign($("room").dataset, { at: felt?.at ?? "", phase: felt?.phase ?? "waiting" });
  $("felt").hidden = $("show-scores").hidden = !felt;
  $("seating").hidden = Boolean(felt);
  $("show-leave").hidden = $("restart").hidden = seat === null;
  $("failure").hidden = !failure;
  if (!failure) return;
  fill($("failure-place"), _("The ruleset fails at line {line} of {file}", failure));
  fill($("failure-message"), failure.message);
  fill($("failure-source"), failure.source);
}

function drawWaiting(game, { seat: mine, seats }, sit) {
  const teamOf = (seat) =>
    game.teams.length < seats.length && game.teams.findIndex((team) => team.includes(seat));
  const chair = (player, seat) => {
    const angle = (2 * Math.PI * seat) / seats.length;
    return el(
      "div.seat",
      {
        "--x": (-Math.sin(angle)).toFixed(3),
        "--y": Math.cos(angle).toFixed(3),
        "data-team": teamOf(seat),
        class: classes({ me: seat === mine }),
      },
      player
        ? el("div.plate", {}, el("div.name", {}, el("bdi", {}, player.name)))
        : el("button.plate.empty", { onclick: () => sit(seat) }, _("Sit here")),
    );
  };
  const count = seats.filter((player) => !player).length;
  fill($("chairs"), el("p", {}, _("Empty seats: {count}", { count })), seats.map(chair));
  $("guest").hidden = $("join").hidden = mine !== null;
  $("invite").hidden = $("host-actions").hidden = mine === null;
}

/** It opens by itself, once, for the players who did not ask for the next match. */
function drawLastMatch(last, mayOpen) {
  fill($("last-result"), phrase(last.prompt));
  fill($("last-sheet"), sheet(last.sheet));
  addToLog(fill($("last-log")), last.log);
  $("show-last").hidden = false;
  const key = `result:${location.pathname}`;
  if (mayOpen && localStorage.getItem(key) !== String(last.number)) $("last-match").showModal();
  localStorage.setItem(key, last.number);
}

function setUpInvitation() {
  $("guest-name").value = localStorage.getItem("name") ?? "";
  $("link").value = location.origin + location.pathname;
  $("copy").onclick = async () => {
    $("link").select();
    // The clipboard API exists only on localhost and over HTTPS.
    await (navigator.clipboard?.writeText($("link").value) ?? document.execCommand("copy"));
    fill($("copy"), _("Copied"));
  };
}

function setUpRules(table, game) {
  for (const id of ["title", "rules-title"]) fill($(id), game.title);
  fill($("rules-description"), game.description);
  const inForce = game.options.filter(
    ({ value, needs }) => value !== false && (!needs || isOn(game, needs)),
  );
  fill(
    $("rules-options"),
    inForce.map((option) => el("li", {}, option.label, setting(option))),
  );
  fill($("rules-source"), game.source);
  $("show-rules").onclick = async () => {
    $("rules").showModal();
    if ($("rulebook").firstElementChild) return;
    const chapters = api(`tables/${table}/rules`).then(rulebook, (error) => error.message);
    fill($("rulebook"), await chapters);
  };
}

const setting = ({ value, choices, choice_labels }) =>
  value !== true && `: ${choice_labels[choices.indexOf(value)] ?? value}`;

function isOn(game, variant) {
  const [name, value = true] = variant.split("=");
  return game.options.some((option) => option.name === name && option.value === value);
}
