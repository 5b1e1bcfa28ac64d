// Joins the editor to the panels, and opens, keeps and shares the text.

import { $, el, fill } from "../../web_table/static/felt/dom.js";
import * as drafts from "./drafts.js";
import { Editor } from "./editor.js";
import { TOO_LARGE, carriesRules, fromFragment, toFragment } from "./link.js";
import { Panels } from "./panels.js";
import { Problems } from "./problems.js";
import { Python } from "./python.js";

const drafting = python("drafting", "Checking");
const running = python("running", "The ruleset");
const editor = new Editor($("editor"), drafting, edited);
const panels = new Panels(running, editor);
const problems = new Problems(drafting, editor, (text, compiles) => panels.checked(text, compiles));

/** The draft in the editor, or `null` until what was opened is first edited. */
let draft = null;
let isUnsaved = false;
/** It goes up with each edit and each opening, so that a slow opening can tell it is too late. */
let version = 0;
let addressTimer;

/** A worker, with a line on the page for its progress and a way to stop it. */
function python(job, subject) {
  const worker = new Python(job, ({ loaded, slow }) => {
    const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
    const all = BUILD.downloadBytes;
    const isFetching = loaded < all;
    fill(
      $(`status-${job}`),
      loaded !== undefined && [
        isFetching
          ? `Loading Python: ${megabytes(loaded)} of ${megabytes(all)} MB`
          : "Starting Python…",
        el("progress", { max: all, value: isFetching && loaded, "aria-label": "Loading" }),
      ],
      slow && [
        `${subject} is taking a while…`,
        el("button", { onclick: () => worker.stop("You stopped it.") }, "Stop"),
      ],
    );
  });
  return worker;
}

function notify(words) {
  $("notice").hidden = !words;
  fill($("notice-text"), words);
}

function open(text, kept = null) {
  version++;
  [draft, isUnsaved] = [kept, false];
  editor.open(text);
  panels.reset();
  problems.reset();
  remember(0);
}

function edited(text) {
  version++;
  try {
    [draft, isUnsaved] = [drafts.save(draft, text), false];
  } catch {
    if (!isUnsaved)
      notify("This browser will not store your draft. Keep its link, or download it.");
    [draft, isUnsaved] = [null, true];
  }
  problems.check();
  remember(400);
}

/** The address carries the text, and this entry of the history knows which draft that is. */
function remember(delay) {
  const name = drafts.nameOf(editor.text);
  document.title = `${name} · trickrules playground`;
  fill($("name"), name);
  fill($("kept"), isUnsaved ? "Not saved" : draft && "Saved");
  const id = draft?.id ?? null;
  if (history.state?.draft !== id) history.replaceState({ draft: id }, "");
  clearTimeout(addressTimer);
  const [wanted, address] = [version, location.href];
  addressTimer = setTimeout(async () => {
    const fragment = await toFragment(editor.text).catch(() => "#");
    if (wanted === version && address === location.href)
      history.replaceState(history.state, "", fragment);
  }, delay);
}

/** Open some text that takes a while to get, unless the user has gone on to something else. */
async function openWhenReady(what, getting) {
  const wanted = ++version;
  notify(`Opening ${what}…`);
  try {
    const text = await getting;
    notify(null);
    if (wanted === version) open(text);
  } catch (error) {
    notify(`Cannot open ${what}: ${error.message}.`);
    if (wanted !== version) return;
    if (editor.text) remember(0);
    else openLatest();
  }
}

function openLatest() {
  const [latest] = drafts.all();
  open(latest?.text ?? BUILD.welcome, latest);
}

function openAddress() {
  const own = history.state?.draft && drafts.read(history.state.draft);
  if (own) open(own.text, own);
  else if (carriesRules(location.hash)) openWhenReady("this link", fromFragment(location.hash));
  else openLatest();
}

async function bundled(id) {
  const response = await fetch(`games/${id}.trick`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.text();
}

/** As Notepad and its like save text. */
function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: !marked }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Before the library opens something, so that the browser's Back returns to what was open. */
function leave() {
  $("library").close();
  history.pushState(history.state, "");
}

function listDrafts() {
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const row = (each) => {
    const name = drafts.nameOf(each.text);
    const remove = () => {
      if (!confirm(`Delete ${name} for good?`)) return;
      drafts.remove(each);
      if (each.id === draft?.id) openLatest();
      listDrafts();
    };
    const resume = () => {
      const latest = drafts.read(each.id) ?? each;
      leave();
      open(latest.text, latest);
    };
    return el(
      "li",
      {},
      el("button.link", { onclick: resume }, name),
      el("span.hint", {}, when.format(each.time)),
      el("button", { onclick: remove, "aria-label": `Delete ${name}` }, "Delete"),
    );
  };
  const all = drafts.all();
  $("own").hidden = all.length === 0;
  fill($("drafts"), all.map(row));
}

function setUpLibrary() {
  const start = (what, getting) => {
    leave();
    openWhenReady(what, getting);
  };
  const chosen = () => BUILD.games[$("game").selectedIndex];
  const option = ({ id, title }) => el("option", { value: id, selected: id === "cucumber" }, title);
  fill($("game"), BUILD.games.map(option));
  $("show-library").onclick = () => {
    listDrafts();
    $("library").showModal();
  };
  $("open-patch").onclick = () => {
    const { id, title } = chosen();
    start(title, drafting.ask(["template", `my ${title}`, id]));
  };
  $("open-whole").onclick = () => start(chosen().title, bundled(chosen().id));
  $("open-new").onclick = () => start("a new game", drafting.ask(["template", "my game"]));
  $("open-file").onclick = () => $("file").click();
  $("file").onchange = () => {
    const [file] = $("file").files;
    const read = async () => {
      if (file.size > BUILD.mostBytes) throw new Error(TOO_LARGE);
      return decode(new Uint8Array(await file.arrayBuffer()));
    };
    if (file) start(file.name, read());
    $("file").value = "";
  };
}

function setUpTools() {
  $("dismiss").onclick = () => notify(null);
  $("format").onclick = async () => {
    const wanted = version;
    try {
      const text = await drafting.ask(["format", editor.text]);
      if (wanted === version) editor.replace(text);
    } catch (error) {
      const line = error.details?.line;
      notify(line ? `Mend line ${line} before formatting.` : error.message);
    }
  };
  $("download").onclick = () => {
    const href = URL.createObjectURL(new Blob([editor.text]));
    el("a", { href, download: `${drafts.nameOf(editor.text)}.trick` }).click();
    URL.revokeObjectURL(href);
  };
  $("share").onclick = async () => {
    try {
      $("link").value = new URL(await toFragment(editor.text), location.href);
    } catch (error) {
      return notify(`Cannot make a link: ${error.message}.`);
    }
    fill($("copy"), "Copy");
    $("sharing").showModal();
    $("link").select();
  };
  $("copy").onclick = async () => {
    $("link").select();
    // The clipboard API exists only on localhost and over HTTPS.
    await (navigator.clipboard?.writeText($("link").value) ?? document.execCommand("copy"));
    fill($("copy"), "Copied");
  };
}

setUpLibrary();
setUpTools();
addEventListener("popstate", openAddress);
openAddress();
