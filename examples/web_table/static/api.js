// The server's HTTP routes, and the page's own words in the visitor's language.

import { $, el, fill } from "./felt/dom.js";

/** The server turns a wish such as "es-AR" into a language that it has. */
export let language = localStorage.getItem("language") ?? navigator.language;
let texts = new Map();

/** A text from the catalog, with a value for each `{blank}`. */
export const _ = (text, values = {}) =>
  (texts.get(text) ?? text).replace(/\{(\w+)\}/g, (blank, name) => values[name] ?? blank);

export async function api(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const address = `/api/${path}?${new URLSearchParams({ language })}`;
  const response = await fetch(address, body && post).catch(() => null);
  const content = await response?.json().catch(() => null);
  if (!response?.ok) throw new Error(content?.message ?? _("The server does not answer"));
  return content;
}

export async function translatePage() {
  const found = await api("texts");
  [language, texts] = [found.language, new Map(Object.entries(found.texts))];
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) fill(node, _(node.textContent));
  for (const select of [$("lobby-language"), $("room-language")]) {
    const option = ([value, name]) => el("option", { value, selected: value === language }, name);
    fill(select, Object.entries(found.languages).map(option));
    select.setAttribute("aria-label", _("Language"));
    select.onchange = () => {
      localStorage.setItem("language", select.value);
      location.reload();
    };
  }
}
