// The library's messages as elements. They may quote a stranger's ruleset, and stay text.

import { el } from "../../web_table/static/felt/dom.js";

/** What stands between backquotes is code. Of Markdown, help has only that and escapes. */
export const prose = (text, isMarkdown = false) =>
  (isMarkdown ? text.replace(/\\(.)/g, "$1") : text)
    .split("`")
    .map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));

export const some = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A diagnostic, or a bare message. `goTo` shows a place in the user's own text. */
export function fault({ message, hint, file, line, column, source_line: source }, goTo) {
  const place =
    file === "<text>"
      ? el("button.link", { onclick: () => goTo([line - 1, column - 1]) }, `Line ${line}`)
      : file && `${file}, line ${line}`;
  return el(
    "div.fault",
    {},
    el("p", {}, place, place && ": ", prose(message)),
    source ? el("pre", {}, source.trim()) : null,
    hint ? el("p.hint", {}, prose(hint)) : null,
  );
}
