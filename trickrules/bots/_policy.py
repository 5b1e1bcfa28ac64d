"""A policy as plain data: learning one, saving it and restoring it."""

import base64
import hashlib
import json
import sys
import threading
import zlib
from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import inf
from operator import index
from typing import Any, Final, Literal, Self

from trickrules import _extras
from trickrules.backends.batch import Engine
from trickrules.backends.playouts import best_engine
from trickrules.bots._learnt import FEATURES, WEIGHTS, Learnt, in_use
from trickrules.diagnostics import printable
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.errors import PolicyError
from trickrules.rules.sources import bundled_path

_FORMAT: Final = "trickrules-policy"
_VERSION: Final = 1
_SHAPE: Final = {
    "game": str,
    "rules": str,
    "own_rules": str,
    "settings": dict,
    "horizon": int,
    "holdings": dict,
    "weights": dict,
}
_LONGEST_TEXT: Final = 2_000_000
_STEPS: Final = 256
"""A weight is kept in 16 bits, as a whole number of these parts of one."""

_WORK: Final = {"native": 18_000_000, "python": 150_000}
"""What an `effort` of 1 buys."""

_learning_one: Final = threading.Lock()


class Policy:
    """How to play one game without looking ahead, and what a round is worth in its match.

    A `SearchBot` learns its own, unless it is given one. A policy never changes.

    >>> import trickrules
    >>> game = trickrules.load("cucumber", players=2)
    >>> text = Policy.learn(game, effort=0.05).save()
    >>> bot = trickrules.SearchBot(seed=1, rollouts=20, policy=Policy.restore(text))
    >>> view = game.start(seed=1).view(0)
    >>> bot.choose(view) in view.moves
    True
    """

    def __init__(self, content: Mapping[str, Any]) -> None:
        self._content, self._weights = content, memoryview(array("f", bytes(4 * WEIGHTS)))
        for name, text in content["weights"].items():
            self._weights[FEATURES[name]] = _unpacked(text, len(self._weights[FEATURES[name]]))

    @classmethod
    def learn(
        cls,
        game: Game,
        *,
        seed: int = 0,
        effort: float = 1,
        engine: Literal["auto", "python", "native"] = "auto",
    ) -> Self:
        """Learn by self-play, from the rules alone. The same arguments give the same policy.

        An `effort` of 1 takes a few seconds on either engine, so Python learns far less with it.
        """
        if not isinstance(game, Game):
            raise TypeError(f"a policy is learnt for a Game, not {type(game).__name__}")
        if not 0 < effort < inf:
            raise ValueError(f"effort must be a finite number above 0, not {effort}")
        # Importing trickrules should not pay for what only learning needs.
        from trickrules.bots import _layout, _learning

        chosen = engine_for(engine)
        program, work = internals.program(game), round(effort * _WORK[chosen])
        learnt = _learning.learn(program, _layout.layout(game, chosen), index(seed), work)
        weights = {name: _packed(learnt.weights[span]) for name, span in FEATURES.items()}
        judging = {"horizon": learnt.horizon, "holdings": learnt.holdings}
        return cls({**_identity(game), **judging, "weights": weights})

    def save(self) -> str:
        """JSON text, which `Policy.restore` reads on any machine."""
        content = {"format": _FORMAT, "version": _VERSION, **self._content}
        return json.dumps({**content, "checksum": _digest(content)})

    @classmethod
    def restore(cls, text: str | bytes) -> Self:
        """The policy that `save` wrote. Raises `PolicyError` if it cannot be used."""
        if len(text) > _LONGEST_TEXT:
            raise PolicyError("this is too long to be a saved policy")
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise PolicyError(f"this is not a saved policy: it is not JSON ({error})") from None
        if not isinstance(content, dict) or content.get("format") != _FORMAT:
            raise PolicyError("this is not a saved policy")
        if content.get("version") != _VERSION:
            raise PolicyError(
                f"this policy has version {content.get('version')!r:.20}, and this release reads "
                f"version {_VERSION}: upgrade trickrules, or learn it again"
            )
        if content.pop("checksum", None) != _digest(content) or not _is_sound(content):
            raise PolicyError("this saved policy is damaged")
        if unknown := content["weights"].keys() - FEATURES.keys():
            raise PolicyError(
                f"this policy has the features {min(unknown)!r:.40}, which this release lacks: "
                "upgrade trickrules, or learn it again"
            )
        return cls({key: content[key] for key in _SHAPE})

    def __eq__(self, other: object) -> bool:
        return self._content == other._content if isinstance(other, Policy) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self._content["weights"].values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy.restore, (self.save(),)

    def __repr__(self) -> str:
        return f"<Policy for {printable(self._content['game'])}>"


def engine_for(engine: str) -> Engine:
    if engine not in ("auto", "python", "native"):
        raise ValueError(f"engine is 'auto', 'python' or 'native', not {engine!r}")
    if engine == "native":
        _extras.require("fast", "llvmlite")
    return "python" if engine == "python" else best_engine()


def default(game: Game) -> Policy:
    """What a bot that was given none plays by. It is learnt once in a process."""
    with _learning_one:
        return _default(game)


@lru_cache(maxsize=64)
def _default(game: Game) -> Policy:
    return Policy.learn(game)


def learnt(policy: Policy, game: Game) -> Learnt:
    """The policy's numbers. Raises `PolicyError` unless it is for this game."""
    own, wanted = policy._content, _identity(game)  # noqa: SLF001
    name = printable(own["game"])
    if own["game"] != wanted["game"]:
        raise PolicyError(f"this policy is for {name}, not {game.name}")
    if own["rules"] != wanted["rules"] and own["own_rules"] != wanted["own_rules"]:
        raise PolicyError(f"this policy is for another text of the rules of {name}: learn it again")
    for key, value in wanted["settings"].items():
        had = own["settings"].get(key)
        if key not in own["settings"] and key in game.option_info:
            # A bundled game may have gained the option since.
            had = game.option_info[key].default
        if had != value:
            raise PolicyError(f"this policy is for {name} with {key}={had!r}, not {key}={value!r}")
    return Learnt(policy._weights, own["holdings"], own["horizon"])  # noqa: SLF001


@lru_cache(maxsize=16)
def _identity(game: Game) -> dict[str, Any]:
    texts, seats, options = internals.identity(game)
    # A checkout may have changed the ends of the lines.
    rules = _digest([text.splitlines() for text in texts])
    # A later release may reword its own files, and share them out into parts in another way.
    files = internals.sources(game)
    own = [
        each.name if bundled_path(each) else each.text.splitlines()
        for each in files.in_order
        if each in files.files or not bundled_path(each)
    ]
    settings = {"players": seats, **dict(options)}
    return {"game": game.name, "rules": rules, "own_rules": _digest(own), "settings": settings}


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _is_sound(content: dict[str, Any]) -> bool:
    return (
        all(type(content.get(key)) is kind for key, kind in _SHAPE.items())
        and all(type(each) is str for each in content["weights"].values())
        and 0 <= content["horizon"] < 2**32
        and all(type(each) is float and abs(each) < 1e12 for each in content["holdings"].values())
    )


def _packed(weights: Sequence[float]) -> str:
    numbers = array("h", bytes(2 * len(weights)))
    for each in in_use(weights):
        numbers[each] = max(min(round(weights[each] * _STEPS), 2**15 - 1), -(2**15))
    if sys.byteorder == "big":
        numbers.byteswap()
    return base64.b64encode(zlib.compress(numbers)).decode()


def _unpacked(text: str, count: int) -> Any:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), 2 * count + 1)
    except (ValueError, zlib.error):
        data = b""
    if len(data) != 2 * count:
        raise PolicyError("this saved policy is damaged")
    numbers = array("h", data)
    if sys.byteorder == "big":
        numbers.byteswap()
    weights = array("f", bytes(4 * count))
    for each in in_use(numbers):
        weights[each] = numbers[each] / _STEPS
    return weights
