// What the user has written, kept in this browser. Each draft has a key of its own, and whatever is
// opened becomes a new draft when it is first edited, so opening one thing never replaces another.

const PREFIX = "trickrules.draft.";

/** `{id, text, time}`, or `null`. */
export function read(id) {
  try {
    const { text, time } = JSON.parse(localStorage.getItem(PREFIX + id));
    return typeof text === "string" ? { id, text, time } : null;
  } catch {
    return null;
  }
}

/** The latest first. There are none where the browser forbids storage. */
export function all() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const drafts = keys.map((key) => read(key.slice(PREFIX.length))).filter(Boolean);
    return drafts.sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** The draft after an edit: a new one if there was none, or if another tab has changed it. */
export function save(draft, text) {
  const isOurs = draft && read(draft.id)?.text === draft.text;
  const id = isOurs ? draft.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const time = Date.now();
  localStorage.setItem(PREFIX + id, JSON.stringify({ text, time }));
  return { id, text, time };
}

export const remove = (draft) => localStorage.removeItem(PREFIX + draft.id);

export const nameOf = (text) => text.match(/^game[ \t]+([\p{L}\p{N}_]{1,40})/mu)?.[1] ?? "Untitled";
