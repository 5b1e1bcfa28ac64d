// Draws cards. French and Spanish suits have pictures; any other deck uses its own symbols.

import { el } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const COURTS = new Map(Object.entries({ K: "♚", R: "♚", Q: "♛", C: "♞", J: "♝", S: "♝" }));
// Where the pips go, as column (0 to 2) and row (0 to 6).
const PIPS = new Map(
  Object.entries({
    2: "10 16",
    3: "10 13 16",
    4: "00 20 06 26",
    5: "00 20 13 06 26",
    6: "00 20 03 23 06 26",
    7: "00 20 11.5 03 23 06 26",
    8: "00 20 11.5 03 23 14.5 06 26",
    9: "00 20 02 22 13 04 24 06 26",
    10: "00 20 11 02 22 04 24 15 06 26",
  }),
);
const PICTURES = new URL("suits.svg", import.meta.url);
const PICTURED = ["spades", "hearts", "diamonds", "clubs", "oros", "copas", "espadas", "bastos"];

export function pip({ suit, symbol }) {
  if (!PICTURED.includes(suit)) return el("span.pip", {}, symbol || "★");
  const svg = document.createElementNS(SVG, "svg");
  svg.classList.add("pip");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `${PICTURES}#${suit}`);
  return svg;
}

/** A card's face, or its back if `face` is `null`. */
export function card(face, tag = "div", attributes = {}) {
  if (!face) return el("div.card.back", { "aria-hidden": true, ...attributes });
  const corner = () =>
    el("span.corner", {}, el("b", { "--letters": face.rank.length }, face.rank), pip(face));
  const about = {
    "data-suit": face.suit,
    "aria-label": face.name,
    title: face.name,
    role: tag === "div" && "img",
  };
  return el(`${tag}.card`, { ...about, ...attributes }, corner(), picture(face), corner());
}

function picture(face) {
  if (COURTS.has(face.rank)) return el("span.court", {}, COURTS.get(face.rank), pip(face));
  if (!PIPS.has(face.rank)) return el("span.ace", {}, pip(face));
  const places = PIPS.get(face.rank).split(" ");
  return el(
    "span.pips",
    {},
    places.map((at) => el("span", { "--column": at[0], "--row": at.slice(1) }, pip(face))),
  );
}

/** A card small enough for a line of text. */
export function chip(face) {
  return el(
    "span.mini",
    { "data-suit": face.suit, role: "img", "aria-label": face.name, title: face.name },
    face.rank,
    pip(face),
  );
}

/** Words from the payload: a string, or a list of parts, some of which are cards, suits or names. */
export const phrase = (words) =>
  [words ?? []].flat().map((part, at, all) => {
    // A line may break after a picture, which would strand the comma that follows it.
    if (part.face) return el("span.unbroken", {}, chip(part.face), stopAt(all[at + 1]));
    if (part.suit) return [el("span.mini", { "data-suit": part.suit }, pip(part)), suitName(part)];
    if (part.type === "seat" || part.type === "team") return el("bdi", {}, part.text);
    return (part.text ?? part).slice(all[at - 1]?.face ? stopAt(part).length : 0);
  });

const stopAt = (part) => (part?.type === "text" ? part.text.match(/^[.,;:)?!]*/)[0] : "");

const suitName = ({ text }) => el("span.suit-name", {}, " ", text);
