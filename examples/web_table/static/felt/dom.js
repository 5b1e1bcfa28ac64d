// Every element is built here, and strings only ever become text nodes. That is what keeps a
// player's name or a ruleset's words from being read as markup.

export const $ = (id) => document.getElementById(id);

/** `el("p.quiet", {title: "…"}, "text", child)`. Keys are attributes, `on…` or `--variables`. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value);
  }
  node.classList.add(...classes);
  return fill(node, children);
}

/** Replace a node's children, leaving out `false`, `null` and `undefined`. */
export function fill(node, ...children) {
  node.replaceChildren(
    ...children.flat(Infinity).filter((child) => child !== false && child != null),
  );
  return node;
}

/** The names whose values are true, as a `class` attribute. */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
