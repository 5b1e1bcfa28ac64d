"""Builds the records of a hunt from a setup's games."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Final

from trickrules import ir
from trickrules.backends import splitmix
from trickrules.backends.routines import Moves, Workshop, flat, ints, signed
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.explore.following import followed, shared_target
from trickrules.explore.guided import dealer, features, hunt, marks, players
from trickrules.explore.guided.arena import Arena, Scope, Shared
from trickrules.explore.guided.corpus import LONGEST_ROUND, ROOT, Corpus
from trickrules.explore.guided.dealer import Dealer
from trickrules.explore.guided.features import Features
from trickrules.explore.guided.hunt import Hunt
from trickrules.explore.guided.players import Players
from trickrules.explore.guided.sides import Referee, Side
from trickrules.explore.habits import Habits
from trickrules.explore.traces import Target, Trace, round_of, target_of
from trickrules.ir import types
from trickrules.ir.program import Program
from trickrules.ir.types import Kind

_MOVES_A_NODE: Final = 40
_FEWEST_NODES: Final = 256
_MOST_NODES: Final = 20_000
_MOST_WORDS: Final = 4_000_000
"""In all the positions of a corpus."""
_UNLIKE: Final = -2
_NAMED: Final = (Kind.CARD, Kind.SUIT, Kind.RANK, Kind.SYMBOL)


def outfit(
    arena: Arena, moves: Sequence[Moves], leader: int, seed: int, size: int, scope: Scope
) -> Hunt:
    """A hunt of about `size` moves, in which one of the games leads."""
    start = scope.start
    order = [leader, 1 - leader][: len(arena.games)]
    games = [arena.games[index] for index in order]
    program, shop = internals.program(games[0]), moves[0].machine.workshop
    names = targets_of(games)
    sides = [
        side_of(number, games, moves[index], arena.marked[index], names)
        for number, index in enumerate(order)
    ]
    values, rivals = _watched_values(program)
    first_gap = sum(side.mark_count for side in sides) + len(values)
    groups = first_gap + features.GAPS_A_COUNT * len(rivals)
    width = sum(side.own for side in sides)
    nodes = max(min(size // _MOVES_A_NODE, _MOST_NODES, _MOST_WORDS // width), _FEWEST_NODES)
    corpus = Corpus.of(shop, nodes, width, groups, _aims(arena, order, range(first_gap, groups)))
    shared = [pair[::-1] if leader else pair for pair in arena.shared]
    key = signed(splitmix.key(seed))
    tally = ints(hunt.TALLY)
    tally[hunt.SEED] = key % hunt.SEEDS
    if start:
        for slot, value in enumerate(v for game in games for v in _position(game, start)):
            corpus.positions[ROOT][slot] = value
    return Hunt(
        key,
        sides[0],
        sides[-1],
        len(sides) > 1,
        referee_of(games[0], games[-1], shared),
        corpus,
        _dealer(program, shop, corpus, sides[0], len(names)),
        _players(games[0], corpus, scope),
        Features(
            corpus,
            ints(marks.BUCKETS),
            ints(values),
            ints(number for pair in rivals for number in pair),
            ints(groups),
        ),
        program.built_in["dealer"].slot,
        ints(invariant.block for invariant in program.invariants),
        ints(code in arena.sought for code in range(hunt.BROKEN + len(program.invariants))),
        ints(_drawn_this_round(start) if start else ()),
        start is None,
        scope.longest,
        scope.patience,
        tally,
    )


def _position(game: Game, trace: Trace) -> tuple[int, ...]:
    """A side's own slots at the end of a trace, which may be of the other game."""
    slots = internals.slots(trace.states[-1] if game is trace.game else followed(game, trace))
    return *slots[: internals.program(game).size], internals.runtime(game).deck.shuffles(slots)


def _drawn_this_round(trace: Trace) -> Iterator[int]:
    now = round_of(trace.states[-1])
    return (card for number, _, cards in trace.draws() if number == now for card in cards)


def _watched_values(program: Program) -> tuple[list[int], list[tuple[int, int]]]:
    """As `Features` has them."""
    fields = [f for f in program.declared.values() if f.role != "pile" and not f.type.is_set]
    fields += [program.built_in["chips"]] * program.has_betting
    counts = [field for field in fields if field.lasts and field.type == types.INT]
    rivals = [(f.slot, program.width(f)) for f in counts if program.width(f) > 1]
    fields.append(program.built_in["round_number"])
    return [f.slot + index for f in fields for index in range(program.width(f))], rivals


def _aims(arena: Arena, order: list[int], ties: range) -> list[int]:
    sites = [site for index in order for _, site in arena.watched(index)]
    near = [group for group, site in enumerate(sites) if site.kind in ("boundary", "any")]
    changed = [g for g, s in enumerate(sites) if s.kind != "statement" and arena.is_changed(s)]
    aims = [*near, *ties]
    # Where two games have other lines, those get half of this work.
    return aims + changed * (len(aims) // len(changed) if changed else 0)


def targets_of(games: Sequence[Game]) -> list[Target]:
    """What the games deal to, with the seats first."""
    piles = (target for index in range(len(games)) for target in _piles(games, index))
    return list(dict.fromkeys((*range(games[0].seat_count), *piles)))


def _piles(games: Sequence[Game], index: int) -> Iterator[Target]:
    game, other = games[index], games[-1 - index]
    return (shared_target(target_of(game, slot), other) for slot in internals.program(game).piles)


def side_of(
    number: int, games: Sequence[Game], moves: Moves, marked: marks.Marked, names: list[Target]
) -> Side:
    game, program = games[number], internals.program(games[number])
    to_leader = _numbering(_copies(game), _copies(games[0]))
    ids = range(len(game.all_moves))
    texts = ([str(move) for move in each.all_moves] for each in (game, games[0]))
    return Side(
        number,
        moves,
        moves.machine.row(),
        moves.machine.row(),
        marked.own,
        marked.desk,
        marked.resume,
        marked.program.size - 2 * len(marked.slots),
        len(marked.slots),
        program.built_in["round_number"].slot,
        program.piles.start,
        ints(map(names.index, _piles(games, number))),
        to_leader != sorted(to_leader),
        ints(to_leader),
        ints(_numbering(_copies(games[0]), _copies(game))),
        ints(_numbering(*texts) if number else ids),
        ints(moves.most),
        ints(moves.most),
    )


def _copies(game: Game) -> list[tuple[str, int]]:
    """Each card, and which copy it is."""
    pack = internals.program(game).pack
    return [
        (pack.text(card), (mask & (1 << card) - 1).bit_count())
        for card, mask in enumerate(pack.copies)
    ]


def _numbering(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[int]:
    """Where each of our things first stands among theirs."""
    places = {thing: index for index, thing in reversed(list(enumerate(theirs)))}
    return [places.get(thing, _UNLIKE) for thing in ours]


def referee_of(a: Game, b: Game, shared: Shared) -> Referee:
    programs = internals.program(a), internals.program(b)
    rows: dict[tuple[int, int, int, int], None] = {}
    numbers: list[int] = []
    for ours, theirs in shared:
        table, elements = ir.NONE, _elements(a, ours.type.kind)
        if (others := _elements(b, theirs.type.kind)) and others != elements:
            table = len(numbers)
            numbers += _numbering(others, elements)
        for seat in range(a.seat_count):
            one, other = (
                field.slot + seat % program.width(field)
                for field, program in zip((ours, theirs), programs, strict=True)
            )
            rows[one, other, table, theirs.type.is_set] = None
    ours_at, theirs_at, tables, are_sets = (ints(row[part] for row in rows) for part in range(4))
    return Referee(ours_at, theirs_at, tables, are_sets, ints(numbers))


def _elements(game: Game, kind: Kind) -> Sequence[Hashable]:
    """The values of a kind that two games may number differently."""
    program = internals.program(game)
    named: tuple[Sequence[Hashable], ...] = (
        _copies(game),
        [suit.name for suit in program.pack.suits],
        [rank.name for rank in program.pack.ranks],
        program.symbols,
    )
    return named[_NAMED.index(kind)] if kind in _NAMED else ()


def _dealer(program: Program, shop: Workshop, corpus: Corpus, lead: Side, targets: int) -> Dealer:
    pack, count = program.pack, len(program.pack.cards)

    def masks(part_of: Sequence[int]) -> list[int]:
        found = dict.fromkeys(sorted(part_of), 0)
        for card, part in enumerate(part_of):
            found[part] |= 1 << card
        return list(found.values())

    return Dealer(
        corpus,
        program.seat_count,
        program.team_count,
        shop.words(pack.copies),
        shop.words(masks(pack.rank_of)),
        shop.words(masks(pack.suit_of)),
        lead.targets,
        ints(targets),
        ints(targets),
        shop.words([0] * targets),
        shop.words([0] * 2 * targets),
        ints(count),
        ints(count),
        ints(count),
        ints(dealer.ORDERS),
        flat(bytearray(dealer.ORDERS * count), "B"),
        shop.words([0] * dealer.CARDS),
        ints(dealer.STATE),
    )


def _players(game: Game, corpus: Corpus, scope: Scope) -> Players:
    program, habits = internals.program(game), Habits(game)
    verbs = {verb: index for index, verb in enumerate(habits.verbs)}
    count = len(program.pack.cards)
    card_of, with_card = ints(len(game.all_moves)), ints([ir.NONE] * (len(verbs) * count))
    for id, move in enumerate(game.all_moves):
        is_card = internals.verb(game, move).takes_cards
        card_of[id] = program.pack.by_text[str(move.args[0])] if is_card else ir.NONE
        if is_card:
            with_card[verbs[move.verb] * count + card_of[id]] = id
    return Players(
        corpus,
        program.seat_count,
        program.team_count,
        ints(verbs[move.verb] for move in game.all_moves),
        ints(habits.heights),
        card_of,
        ints(len(game.all_moves)),
        with_card,
        count,
        verbs.get(ir.TRICK_VERB, ir.NONE),
        scope.first_cards,
        ints(LONGEST_ROUND),
        ints(LONGEST_ROUND),
        ints(players.STATE),
    )
