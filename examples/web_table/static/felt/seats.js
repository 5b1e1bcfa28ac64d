// The table itself: the seats round it, the trick, and the piles, pots and facts.

import { card, phrase, pip } from "./cards.js";
import { $, classes, el, fill } from "./dom.js";

const MOST_BACKS = 8;

/** How many places clockwise a seat is from yours, which is at the bottom. */
const fromMine = (now, seat) => (seat - (now.seat ?? 0) + now.seats.length) % now.seats.length;

function direction(now, seat) {
  const angle = (2 * Math.PI * fromMine(now, seat)) / now.seats.length;
  return { "--x": (-Math.sin(angle)).toFixed(3), "--y": Math.cos(angle).toFixed(3) };
}

export function drawSeats(now, before) {
  const [mine, ...others] = [...now.seats.keys()]
    .sort((a, b) => fromMine(now, a) - fromMine(now, b))
    .map((seat) => drawSeat(now, seat, before?.seats[seat]));
  const aSide = others.length < 2 ? 0 : others.length < 6 ? 1 : 2;
  fill($("side-bottom"), mine);
  fill($("side-left"), others.splice(0, aSide).reverse());
  fill($("side-right"), others.splice(others.length - aSide));
  fill($("side-top"), others);
}

function drawSeat(now, seat, earlier) {
  const it = now.seats[seat],
    { turn, winner, out } = it,
    backs = Math.min(it.held, MOST_BACKS),
    gain = (it.score?.value ?? NaN) - (earlier?.score?.value ?? NaN);
  const number = ({ label, value }) => el("span", {}, label, " ", el("b", {}, value ?? "–"));
  return el(
    "div.seat",
    { "data-team": it.team, class: classes({ me: seat === now.seat, turn, winner, out }) },
    el(
      "div.plate",
      {},
      el(
        "div.backs",
        backs > 0 ? { role: "img", "aria-label": it.holding, title: it.holding } : {},
        Array.from({ length: backs }, (_, i) =>
          card(null, "div", { "--turn": i - (backs - 1) / 2 }),
        ),
      ),
      el("div.name", {}, el("bdi", {}, it.name), it.note && el("small", {}, it.note)),
      el("div.numbers", {}, [it.score, it.tricks].filter(Boolean).map(number)),
      it.dealer &&
        el(
          "span.dealer",
          { title: now.words.dealer, role: "img", "aria-label": now.words.dealer },
          now.words.dealer[0],
        ),
      Boolean(gain) &&
        el("span.gain", { "aria-hidden": true }, gain > 0 ? `+${gain}` : `−${-gain}`),
    ),
    el(
      "div.tags",
      {},
      it.said && el("span.tag.said", {}, phrase(it.said)),
      it.tags.map((tag) => el("span.tag", {}, phrase(tag))),
    ),
    it.open.length > 0 && openHand(it.open, now.words.open_hand),
  );
}

/** A line for each suit, as a newspaper prints a hand. */
const openHand = (faces, label) =>
  el(
    "div.open-hand",
    { role: "group", "aria-label": label },
    [...Map.groupBy(faces, (face) => face.suit)].map(([suit, own]) =>
      el(
        "span.mini",
        { "data-suit": suit },
        pip(own[0]),
        own.map(({ name, rank }) => el("span.rank", { role: "img", "aria-label": name }, rank)),
      ),
    ),
  );

/** A finished trick stays for a moment, and then slides to its winner. */
export function drawTrick(now, before) {
  const { plays, winner, over } = now.trick,
    towards = over && winner !== null ? direction(now, winner) : { "--x": 0, "--y": 0 };
  const wasThere = (play) =>
    !before ||
    before.trick.plays.some((old) => old.seat === play.seat && old.card.id === play.card.id);
  $("trick").className = classes({ won: over, final: now.phase === "over" });
  fill(
    $("trick"),
    (before || !over || now.phase === "over") &&
      plays.map((play, at) =>
        el(
          "div.played",
          {
            ...direction(now, play.seat),
            "--to-x": towards["--x"],
            "--to-y": towards["--y"],
            "--nth": at - plays.findIndex(({ seat }) => seat === play.seat),
            "--tilt": ((play.seat * 7) % 9) - 4,
            class: classes({ best: play.seat === winner, new: !wasThere(play) }),
          },
          card(play.card),
          el("small", {}, now.seats[play.seat].name),
        ),
      ),
  );
}

export function drawMiddle({ piles, facts }) {
  const picture = ({ cards, count }) =>
    cards
      ? el(
          "div.pile",
          { class: count > cards.length && "deep" },
          cards.map((face) => card(face)),
        )
      : el("div.pot", {}, count);
  fill(
    $("middle"),
    el(
      "div.piles",
      {},
      piles.map((pile) =>
        el(
          "figure",
          {},
          picture(pile),
          el("figcaption", {}, pile.label, pile.cards && pile.count > 1 && ` · ${pile.count}`),
        ),
      ),
    ),
    el(
      "div.facts",
      {},
      facts.map(({ label, value }) => el("span.tag", {}, label, " ", el("b", {}, phrase(value)))),
    ),
  );
}
