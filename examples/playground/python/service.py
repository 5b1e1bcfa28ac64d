"""What the page can ask of Python. A request and its reply are JSON, so a ruleset is never code."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from trickrules import Narrator, RuleFailure, RulesetError, TrickrulesError, loads
from trickrules.editing import Draft

Json = dict[str, Any]


def drafting() -> dict[str, Callable[..., Any]]:
    """For the worker that answers the editor."""
    return {
        "problems": lambda text, thorough: Draft(text).problems(thorough=thorough),
        "hover": lambda text, place: Draft(text).hover(*place),
        "completions": lambda text, place: Draft(text).completions(*place),
        "format": lambda text: Draft(text).formatted(),
        "template": Draft.template,
    }


def running() -> dict[str, Callable[..., Any]]:
    """For the worker that plays, so that a slow ruleset holds up no help with mending it."""
    from solo import Table

    table = Table()
    results: Iterator[Json] = iter(())

    def next_example(text: str | None = None) -> Json | None:
        """Some text starts a run. The page asks for each result, so it can stop between two."""
        nonlocal results
        if text is not None:
            results = Draft(text).run_examples()
        return next(results, None)

    def rules(text: str, options: Json) -> Json:
        words = Narrator(table.game_for(text, options))
        return {"title": words.title, "description": words.description, "chapters": words.rules()}

    return {
        "example": next_example,
        "rules": rules,
        "deal": table.deal,
        "prepare": table.prepare,
        "answer": table.answer,
        "move_bot": table.move_bot,
    }


def serve(job: str) -> Callable[[str], str]:
    """A function from `[name, *arguments]` to `{"value": ...}` or `{"error": ...}`."""
    requests = {"drafting": drafting, "running": running}[job]()
    # The first compile imports much, which should count as loading.
    loads("game Bare\nplayers 2\ndeck french\nround:\n    step play: play tricks")

    def reply(request: str) -> str:
        name, *arguments = json.loads(request)
        try:
            return json.dumps({"value": requests[name](*arguments)})
        except RulesetError as error:
            found = error.diagnostics[0]
        except RuleFailure as error:
            found = error.diagnostic
        except TrickrulesError as error:
            return json.dumps({"error": {"message": str(error)}})
        return json.dumps({"error": {**found.to_dict(), "source_line": found.source_line}})

    return reply
