// The score sheet, the last trick, the log and the rules.

import { card, phrase } from "./cards.js";
import { el } from "./dom.js";

const LONGEST_LOG = 300;

/** A row for each finished round, with what it changed, and the totals as they stand. */
export function sheet({ title, corner, sides, rounds, totals }) {
  const cell = (tag, at, ...content) => el(tag, { class: sides[at].mine && "me" }, content);
  const signed = (gain) => (gain > 0 ? `+${gain}` : `−${-gain}`);
  return el(
    "table.sheet",
    { class: sides.length > 5 && "many" },
    el("caption", {}, title),
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("th", {}, corner),
        sides.map(({ name }, at) => cell("th", at, el("bdi", { title: name }, name))),
      ),
    ),
    el(
      "tbody",
      {},
      rounds.map(({ number, values, gains }) =>
        el(
          "tr",
          {},
          el("th", { scope: "row" }, number),
          values.map((value, at) =>
            cell(
              "td",
              at,
              Boolean(gains[at]) && el("small", {}, signed(gains[at])),
              el("span", {}, value ?? "–"),
            ),
          ),
        ),
      ),
    ),
    el(
      "tfoot",
      {},
      totals.map(({ label, values }) =>
        el(
          "tr",
          {},
          el("th", { scope: "row" }, label),
          values.map((value, at) => cell("td", at, value ?? "–")),
        ),
      ),
    ),
  );
}

export const lastTrick = (last) =>
  last && [
    el("h2", {}, last.title),
    el(
      "div",
      {},
      last.plays.map((play) =>
        card(play.card, "div", { class: play.seat === last.winner && "best" }),
      ),
    ),
  ];

export function addToLog(log, lines) {
  log.append(
    ...lines.slice(-LONGEST_LOG).map(({ type, parts }) => el("li", { class: type }, phrase(parts))),
  );
  while (log.children.length > LONGEST_LOG) log.firstChild.remove();
  return log;
}

/** The chapters of `Narrator.rules()`. */
export const rulebook = (chapters) =>
  chapters.map(({ title, blocks }) => [el("h3", {}, title), blocks.map(block)]);

function block(it) {
  if (it.type === "list") return list(it.numbered ? "ol" : "ul", it.items);
  if (it.type === "paragraph") return el("div.paragraph", {}, item(it));
  const row = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el(tag, {}, cell)),
    );
  return el(
    "table",
    {},
    row("th", it.header),
    it.rows.map((cells) => row("td", cells)),
  );
}

const list = (tag, items) =>
  el(
    tag,
    {},
    items.map((one) => el("li", {}, item(one))),
  );

const item = ({ lead, text, items }) => [
  lead && [el("b", {}, lead), " "],
  text,
  items.length > 0 && list("ul", items),
];
