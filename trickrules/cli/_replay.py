"""`trickrules replay`: a saved match, move by move or straight through."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from trickrules.cli._common import FINE, WrongCall
from trickrules.cli._table import arguments, board, files, opponents, pages
from trickrules.cli._table.display import Display
from trickrules.cli._table.screen import Screen
from trickrules.engine.state import State
from trickrules.present import phrases
from trickrules.present.cast import Cast
from trickrules.present.phrases import capitalised
from trickrules.present.spelling import folded, meant
from trickrules.present.story import ends_a_trick, is_news
from trickrules.present.translation import finding
from trickrules.present.translation.language import Language


def _step_names(words: Language) -> dict[str, str]:
    """What each word of a step is typed as."""
    return pages.command_names(words) | {
        # Translators: This and the next six are typed in a replay, each a single word.
        "next": words.plain("next"),
        "back": words.plain("back"),
        "start": words.plain("start"),
        "end": words.plain("end"),
        "seat": words.plain("seat"),
        "spectator": words.plain("spectator"),
        "all": words.plain("all"),
        "trick": words.plain("trick"),
        "round": words.plain("round"),
    }


def _help(words: Language) -> dict[str, str]:
    names = _step_names(words)
    entries = {
        words.plain("Enter"): words.plain("repeat the last step; at first, one move on"),
        "n, {next} / b, {back}": words.plain("one move on, or back"),
        "t, {trick} / -t": words.plain("to the end of this trick, or of the last one"),
        "r, {round} / -r": words.plain(
            "to the start of the next round, or back to the start of one"
        ),
        "{round} N": words.plain("to the start of round N"),
        "N, {start}, {end}": words.plain(
            "to just after move N, to the first deal, or to the last move"
        ),
        words.plain("{seat} WHO", **names): words.plain(
            "see it as a seat (by number or name), as a `{spectator}`, or `{all}` hands", **names
        ),
        **pages.shared_help(words),
        "q, {quit}": words.plain("leave"),
    }
    return {phrases.text(words.fill(keys, names)): does for keys, does in entries.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("save", type=Path, metavar="SAVE", help="a saved match")
    parser.add_argument(
        "--seat",
        metavar="WHO",
        help="a seat's number, `spectator`, or `all` for open hands "
        "(default: the seat that saved it, or else a spectator)",
    )
    parser.add_argument(
        "--step",
        action=argparse.BooleanOptionalAction,
        help="read steps from the input, or print the whole match (default: step on a terminal)",
    )
    arguments.add_screen(parser)


def run(args: argparse.Namespace) -> int:
    saved = files.read(args.save)
    game = saved.states[0].game
    cast = opponents.cast_of(game, saved.seat, finding.language(game, args.language))
    screen = arguments.screen_of(args, cast.language)
    who = args.seat or ("spectator" if saved.seat is None else str(saved.seat))
    display = _display(screen, cast, who)
    if screen.is_interactive if args.step is None else args.step:
        _Stepper(display, saved.states).run()
    else:
        _print(display, saved.states)
    return FINE


def _display(screen: Screen, cast: Cast, who: str) -> Display:
    """Names stay as they were at the table, whichever seat's cards are shown."""
    names, count = _step_names(cast.language), cast.game.seat_count
    if (wanted := meant(who.strip(), names)) in ("spectator", "all"):
        return Display(screen, cast, None, open_hands=wanted == "all")
    for seat in range(count):
        if folded(who) in (str(seat), folded(cast.name(seat))):
            return Display(screen, cast, seat)
    raise WrongCall(
        cast.language.plain(
            "there is no seat `{who}`: choose 0..{last}, {spectator} or {all}",
            who=who,
            last=count - 1,
            **names,
        )
    )


def _print(display: Display, states: Sequence[State]) -> None:
    screen, game = display.screen, display.cast.game
    screen.show(pages.title(display.ink), display.ink.words(f"{display.eyes}."))
    screen.show(*board.key(display.ink, game, screen.width))
    display.write(display.whole(states))
    screen.show(*display.table(states[-1]))


class _Stepper:
    def __init__(self, display: Display, states: Sequence[State]) -> None:
        self._display, self._states = display, states
        self._at, self._last = 0, len(states) - 1
        self._repeated = "next"
        self._words = display.cast.language
        self._names = _step_names(self._words)

    def run(self) -> None:
        self._draw(None)
        while True:
            try:
                place = self._words.plain(
                    "Move {number} of {last}", number=self._at, last=self._last
                )
                text = self._display.screen.ask(f"{place}> ")
            except EOFError:
                return
            text = " ".join(text.casefold().removeprefix("/").split()) or self._repeated
            # A step may be typed in the table's language, and what follows it is left as it is.
            text = re.sub(r"^(-?)(\w+)", lambda m: m[1] + meant(m[2], self._names), text)
            if text in ("q", "quit", "exit"):
                return
            try:
                self._obey(text)
            except WrongCall as problem:
                self._display.screen.tell(f"{capitalised(str(problem))}.")

    def _obey(self, text: str) -> None:
        display, before = self._display, self._at
        word, _, rest = text.partition(" ")
        if text in ("help", "h", "?"):
            display.screen.page(pages.listing(display.ink, _help(self._words)))
        elif text == "rules":
            display.screen.page(*pages.rules(display.ink, display.screen.width))
        elif text == "score":
            display.scores(self._states[before])
        elif text == "log":
            display.log(self._states[: before + 1])
        elif word == "seat" and rest:
            self._display = _display(display.screen, display.cast, rest)
            self._draw(None)
        else:
            self._at = self._target(text)
            self._draw(self._states[before] if before < self._at else None)

    def _target(self, text: str) -> int:
        if found := re.fullmatch(r"(r ?|round )?([0-9]{1,9})", text):
            return self._numbered(int(found[2]), is_round=bool(found[1]))
        if text in ("start", "end"):
            return 0 if text == "start" else self._last
        steps: dict[str, Callable[[State, State], bool]] = {
            "next": is_news,
            "trick": ends_a_trick,
            "round": lambda before, after: before.round != after.round,
        }
        spelt = "-next" if text in ("b", "back") else text
        name = next((name for name in steps if spelt.removeprefix("-") in (name, name[0])), None)
        if name is None:
            raise WrongCall(
                self._words.plain(
                    "`{text}` is not a step. Type `{help}` for the list",
                    text=text[:40],
                    **self._names,
                )
            )
        self._repeated, is_back = text, spelt.startswith("-")
        if self._at == (0 if is_back else self._last):
            raise WrongCall(
                self._words.plain("this is the start of the saved match")
                if is_back
                else self._words.plain("this is the end of the saved match")
            )
        ahead = range(self._at - 1, 0, -1) if is_back else range(self._at + 1, self._last)
        stops = (at for at in ahead if steps[name](*self._states[at - 1 : at + 1]))
        return next(stops, 0 if is_back else self._last)

    def _numbered(self, number: int, *, is_round: bool) -> int:
        low, high = (1, self._states[-1].round) if is_round else (0, self._last)
        if not low <= number <= high:
            raise WrongCall(
                self._words.plain("the rounds run from 1 to {last}", last=high)
                if is_round
                else self._words.plain("the moves run from 0 to {last}", last=high)
            )
        if is_round:
            return next(at for at, state in enumerate(self._states) if state.round >= number)
        return number

    def _draw(self, since: State | None) -> None:
        display, states = self._display, self._states[: self._at + 1]
        advice = self._words.plain(
            "Type {next}, {back}, {trick}, {round}, {seat}, {quit} or {help}.", **self._names
        )
        table = display.table(states[-1], footer=f"{display.eyes}. {advice}")
        if display.screen.redraws:
            display.frame(display.lately(states), *table)
            return
        display.write(
            display.told(states[-1], since) if since else display.lately(states, rounds=1)
        )
        display.screen.show(*table)
