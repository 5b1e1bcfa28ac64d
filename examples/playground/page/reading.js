// The two panels that only report on a text: its examples, and its rules in words.

import { $, el, fill } from "../../web_table/static/felt/dom.js";
import { rulebook } from "../../web_table/static/felt/sidebar.js";
import { fault, some } from "./words.js";

export async function showExamples(python, text, isWanted, goTo) {
  const results = [];
  const sum = (state, words) => {
    $("examples-sum").dataset.state = state;
    fill($("examples-sum"), words);
  };
  sum("running", "Running…");
  $("no-examples").hidden = true;
  fill($("examples-list"));
  let life;
  for (let request = ["example", text]; ; request = ["example"]) {
    const result = await python.ask(request, isWanted);
    if (!isWanted()) return;
    // A new worker has no more results, which would look like the end of the run.
    if ((life ??= python.life) !== python.life) throw new Error("Python was stopped.");
    if (!result) break;
    // Failures go first, and each kind in the order of the file.
    const order = (each) => each.start[0] - (each.failure ? text.length : 0);
    const at = results.findIndex((other) => order(other) > order(result));
    results.splice(at < 0 ? results.length : at, 0, result);
    $("examples-list").insertBefore(row(result, goTo), $("examples-list").children[at] ?? null);
    sum("running", `Running… ${results.length} done`);
  }
  const failed = results.filter((each) => each.failure).length;
  const all = some(results.length, "example");
  $("no-examples").hidden = results.length > 0;
  if (failed) sum("failed", `${failed} of ${all} failed`);
  else if (results.length) sum("passed", `${all} passed`);
  else sum("none", "No examples yet");
}

const row = ({ title, start, failure }, goTo) =>
  el(
    "li",
    { "data-passed": String(!failure) },
    el("span.mark", { role: "img", "aria-label": failure ? "Failed" : "Passed" }),
    el(
      "div",
      {},
      el("button.link.title", { onclick: () => goTo(start) }, title),
      failure && fault(failure, goTo),
    ),
  );

export async function showRules(python, text, options, isWanted) {
  if (!$("rulebook").firstChild) fill($("rulebook"), el("p.hint", {}, "Reading the rules…"));
  const book = await python.ask(["rules", text, options], isWanted);
  if (!isWanted()) return;
  const { title, description, chapters } = book;
  fill($("rulebook"), el("h2", {}, title), el("p.hint", {}, description), rulebook(chapters));
}
