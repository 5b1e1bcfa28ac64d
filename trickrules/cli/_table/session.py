"""A match at the table: the bots' turns, the person's, and the commands between them."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final

from trickrules.bots._play import MAX_DECISIONS
from trickrules.cli import _shell
from trickrules.cli._table import board, files, pages
from trickrules.cli._table.display import Display
from trickrules.cli._table.menu import Menu, Unclear
from trickrules.cli._table.opponents import Opponents
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.events import Moved
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.errors import RuleFailure, SampleError
from trickrules.present.spelling import Spelling, folded, meant
from trickrules.present.story import ends_a_trick

_SYNONYMS: Final = {"?": "help", "exit": "quit"}
_ROUNDS_SHOWN: Final = 6
"""How much of the score sheet is shown between rounds."""


class _Leave(Exception):
    """The person has asked to stop."""


def _can_only_wait(state: State) -> bool:
    """Whether a seat is asked out of turn and has nothing to say, so the table answers for it."""
    return len(state.moves) == 1 and state.decision is not None and state.decision.optional


def _is_picking(state: State) -> bool:
    return state.decision is not None and bool(state.decision.picked)


class Session:
    def __init__(
        self,
        display: Display,
        states: Sequence[State],
        opponents: Opponents,
        *,
        delay: float,
        path: Path | None = None,
        keeps_saving: bool = False,
        language: str = "en",
    ) -> None:
        self._language = language
        """As it was given on the command line."""
        self._display, self._screen, self._you = display, display.screen, display.cast.you
        self._words, self._spelling = display.cast.language, Spelling(display.cast)
        self._names = pages.command_names(self._words)
        listed = ", ".join(name for command, name in self._names.items() if command != "table")
        self._advice = self._words.plain("A move or its mark, or: {commands}", commands=listed)
        self._states, self._opponents, self._delay = list(states), opponents, delay
        self._path, self._keeps_saving = path, keeps_saving
        self._saved = self._state
        self._told = self._state
        """How far a transcript has got."""
        self._notice = ""
        """A word for the person, under the next table that they are asked at."""
        self._commands: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "undo": self._undo,
            "rules": lambda: self._screen.page(*pages.rules(display.ink, self._screen.width)),
            "score": lambda: display.scores(self._state),
            "log": lambda: display.log(self._states),
            "table": self._draw_table,
            "save": self._save,
            "quit": self._quit,
            "help": lambda: self._screen.page(*pages.commands(display.ink)),
        }

    @property
    def _state(self) -> State:
        return self._states[-1]

    def run(self) -> None:
        """Play until the match ends, the person leaves or the input runs out."""
        self._keep()
        try:
            self._begin()
            while self._step():
                pass
        except (_Leave, EOFError):
            self._goodbye()
        except KeyboardInterrupt:
            self._screen.tell()
            self._goodbye()
            raise
        except RuleFailure:
            if not self._screen.redraws:
                self._catch_up()
            raise
        finally:
            self._keep()

    def _step(self) -> bool:
        before, seat = self._state, self._state.turn
        if seat is None:
            self._draw_table()
            if self._is_attended() and self._saved is not before:
                self._wait(
                    self._words.plain(
                        "Press Enter to leave, or type `{save}` to keep the match for replay",
                        **self._names,
                    )
                )
            return not self._state.over
        if len(self._states) > MAX_DECISIONS:
            self._screen.tell(
                self._words.plain(
                    "The match has not ended after {count} moves.", count=MAX_DECISIONS
                )
            )
            return False
        if _can_only_wait(before):
            self._states.append(before.apply(before.moves[0]))
        elif seat == self._you:
            self._your_turn(before.view(seat))
        else:
            self._bots_turn(seat)
        if self._state.round > before.round:
            self._round_over(before)
        is_live = self._screen.is_terminal and self._state.turn != seat
        if not self._screen.redraws and (is_live or self._state.round > before.round):
            self._catch_up()
        return True

    def _is_attended(self) -> bool:
        """Whether someone is there to press Enter."""
        return self._you is not None and self._screen.is_interactive

    # What is shown

    def _begin(self) -> None:
        display, game = self._display, self._state.game
        opening = pages.opening(display.ink, self._opponents.levels)
        if not self._screen.redraws:
            self._screen.show(*opening, *board.key(display.ink, game, self._screen.width))
            display.write(display.lately(self._states, rounds=1))
        elif self._is_attended():
            self._screen.show(*opening, "")
            self._wait(self._words.plain("Press Enter to begin"))

    def _draw_table(self) -> None:
        display, state, you = self._display, self._state, self._you
        menu = (
            Menu(display.cast, state.view(you)) if you is not None and state.turn == you else None
        )
        table = display.table(state, menu, self._advice if menu else "")
        if self._screen.redraws:
            display.frame(display.lately(self._states), *table)
        else:
            self._catch_up()
            self._screen.show(*table)

    def _catch_up(self) -> None:
        self._display.write(self._display.told(self._state, self._told))
        self._told = self._state

    def _round_over(self, before: State) -> None:
        """Stop at how a round ended, before the next one sweeps it away."""
        if not self._screen.redraws:
            return
        display = self._display
        lines = display.lately(self._states, rounds=self._state.round - before.round + 1)
        ended = lines[: max(i for i, line in enumerate(lines) if line.tone == "heading")]
        display.frame(ended, display.score_sheet(self._state, _ROUNDS_SHOWN) or "")
        if not (self._is_attended() and self._you in before.players):
            self._screen.pause(self._pace() * 4)
        elif self._you in self._state.players:
            self._wait(
                self._words.plain("Press Enter for round {number}", number=self._state.round)
            )
        else:
            self._wait(
                self._words.plain("Press Enter to watch the rest, or type `{quit}`", **self._names)
            )

    def _goodbye(self) -> None:
        if self._keeps_saving:
            self._save()
        elif not self._state.over:
            self._screen.tell(
                self._words.plain("You left the table in round {number}.", number=self._state.round)
            )

    # Turns

    def _pace(self) -> float:
        is_out = self._you is not None and self._you not in self._state.players
        return self._delay / 4 if is_out else self._delay

    def _bots_turn(self, seat: int) -> None:
        started, state = time.monotonic(), self._state
        beats = self._beats(seat)
        if self._screen.redraws and beats:
            self._draw_table()
        move = self._opponents.choose(state, seat)
        self._screen.pause(beats * self._pace() - (time.monotonic() - started))
        self._states.append(state.apply(move))

    def _beats(self, seat: int) -> int:
        """How long to dwell on the table before a bot moves."""
        state = self._state
        before = self._states[-2] if len(self._states) > 1 else None
        if before and ends_a_trick(before, state):
            return 2
        # A run of discards is one turn to whoever is watching, and most chances to speak go by.
        goes_on = before and before.turn == seat and before.round == state.round
        is_quiet = len(state.turns) > 1 or (state.decision and state.decision.optional)
        return 0 if goes_on or is_quiet else 1

    def _your_turn(self, view: View) -> None:
        before, menu = self._state, Menu(self._display.cast, view)
        self._keep()
        self._draw_table()
        if self._notice:
            self._screen.tell(self._notice)
            self._notice = ""
        while self._state is before:
            text = self._screen.ask(menu.prompt)
            if not text and menu.usual:
                self._make([menu.usual])
            elif not text:
                self._screen.tell(self._advice, "dim")
            elif menu.exact(text) or not self._command(text):
                try:
                    self._make(menu.read(text))
                except Unclear as problem:
                    self._screen.tell(str(problem))

    def _make(self, moves: Sequence[Move | str]) -> None:
        """Make moves until one is refused. What is left is dropped, and the person is told."""
        before = self._state
        for move in moves:
            state = self._state
            told = state.events_since(before.event_count)
            has_played = any(
                isinstance(e, Moved) and internals.card_played(state, e.move) for e in told
            )
            if state.turn != self._you or state.round != before.round or has_played:
                self._notice = self._words.plain(
                    "Your turn ended before `{move}`.", move=self._spelling.move(move)
                )
                return
            menu = Menu(self._display.cast, state.view(state.turn or 0))
            if reason := menu.why_not(move, self._names.values()):
                if state is before:
                    self._screen.tell(reason, "yellow")
                else:
                    self._notice = reason
                return
            self._states.append(state.apply(move))

    def _wait(self, prompt: str) -> None:
        before = self._state
        while self._state is before and (text := self._screen.ask(f"{prompt}> ")):
            if not self._command(text):
                self._screen.tell(
                    self._words.plain(
                        "Press Enter alone to go on, or type `{help}` for the commands.",
                        **self._names,
                    )
                )

    # Commands

    def _command(self, text: str) -> bool:
        """Obey some text, if it is a command. A slash sets one apart from a move of its name."""
        word, *rest = text.removeprefix("/").split(maxsplit=1) or [""]
        word = _SYNONYMS.get(word.casefold()) or meant(word, self._names)
        if word == "save" and rest:
            self._save(files.path_of(rest[0]))
        elif word in self._commands and not rest:
            self._commands[word]()
        else:
            return False
        return True

    def _hint(self) -> None:
        state, display = self._state, self._display
        if state.turn is None or state.turn != self._you:
            self._screen.tell(self._words.plain("Ask for a hint when it is your turn."))
        elif len(state.moves) == 1:
            only = self._spelling.move(state.moves[0])
            self._screen.tell(self._words.plain("Hint: {move} is your only move.", move=only))
        else:
            try:
                advice = self._opponents.advice(state, state.turn)
            except SampleError:
                self._screen.tell(
                    self._words.plain("There is no hint: the hidden cards could not be guessed at.")
                )
            else:
                self._screen.show(*pages.hint(display.ink, advice))

    def _undo(self) -> None:
        """Take back a pick while a choice is being made, and afterwards the whole choice."""
        states = self._states
        mine = [
            i for i, s in enumerate(states[:-1]) if s.turn == self._you and not _can_only_wait(s)
        ]
        if not mine:
            self._screen.tell(self._words.plain("You have made no move to take back."))
            return
        last = mine.pop()
        first, is_picking = last, self._state.turn == self._you and _is_picking(self._state)
        while mine and _is_picking(states[first]) and not is_picking:
            first = mine.pop()
        own = [move for seat, move in states[last + 1].history if seat == self._you]
        taken = ", ".join(f"`{self._spelling.move(move)}`" for move in own[first - last - 1 :])
        del states[first + 1 :]
        self._told = self._state
        self._notice = self._words.plain("You took back {moves}.", moves=taken)

    def _save(self, path: Path | None = None) -> None:
        path = path or self._path or files.unused_name(self._state.game.name)
        try:
            files.write(path, self._state, self._opponents)
        except files.NotSaved as error:
            why = error.why or self._words.plain("something that is not a save has that name")
            said = self._words.plain("Cannot save to {file}: {reason}.", file=str(path), reason=why)
            self._screen.tell(said, "yellow")
            return
        self._saved, self._path = self._state, self._path if self._keeps_saving else path
        verb = ["replay"] if self._state.over else ["play", "--resume"]
        language = ["--language", self._language] * (self._language != "en")
        command = _shell.command(*verb, _shell.file_argument(path), *language)
        self._screen.tell_unbroken(
            self._words.plain("Saved. Open it with: {command}", command=command)
        )

    def _keep(self) -> None:
        if self._keeps_saving and self._path:
            files.write(self._path, self._state, self._opponents)
            self._saved = self._state

    def _quit(self) -> None:
        has_moved = any(state.turn == self._you for state in self._states[:-1])
        at_risk = has_moved and self._saved is not self._state and not self._keeps_saving
        asks = at_risk and self._is_attended() and not self._state.over
        question, yes = (
            self._words.plain("Save the match first? [y/N]"),
            folded(self._words.plain("yes")),
        )
        if asks and folded(self._screen.ask(f"{question} ")) in ("y", "yes", yes, yes[:1]):
            self._save()
            if self._saved is not self._state:
                return
        raise _Leave
