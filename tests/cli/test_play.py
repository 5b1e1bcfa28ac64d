"""What a person can type at the table, and what they are shown."""

import io
import re

import pytest

import trickrules
from tests.cli.table import DUEL, asking, run, sit
from tests.games import every_game
from trickrules.bots import SearchBot
from trickrules.cli._table import session
from trickrules.cli._table.shorthand import ranges

BIDS = asking(["may bid n in 2..7: pass", "may pass"])
DISCARDS = DUEL.replace(
    "    step play:",
    """\
    pile thrown seen by nobody
    step exchange:
        ask seat(0) until done:
            may discard c in seat(0).hand:
                require keep_ace "The ace must stay": c != AH
                move c to thrown
            may done
    step play:""",
)


@pytest.mark.parametrize(
    "typed", ["play AH", "ah", "A♥", " PLAY  a h ", "ace of hearts", "2", "[2]", "play 2", "a"]
)
def test_a_card_is_played_by_its_text_or_its_mark(tmp_path, typed):
    assert "Trick 1: you A♥, Bo 9♥. You take it." in sit(tmp_path, DUEL, f"{typed}\n").out


def test_a_zero_is_taken_for_the_letter_o_that_it_resembles(tmp_path):
    game = DUEL.replace("deck french:", "deck french:\n    suits: clubs, oros, spades").replace(
        "H", "O"
    )
    assert "Trick 1: you 2O, Bo 9O." in sit(tmp_path, game, "20\n").out


def test_a_match_is_told_to_its_end(tmp_path):
    out = sit(tmp_path, DUEL, "AH\nKS\n\n").out
    assert "Trick 2: you K♠, Bo 4♠. You take it." in out
    assert "Your move (Enter for play 2H)> " in out
    assert "Trick 3: you 2♥, Bo 3♣. Bo takes it.\nYou win the match." in out


def test_only_legal_cards_are_marked_and_the_rule_is_given(tmp_path):
    lines = sit(tmp_path, DUEL.replace("AH, 2H, KS} to", "AH} to"), "", "--seat", 1).out.split("\n")
    at = next(i for i, line in enumerate(lines) if "│ 9♥│" in line)
    assert lines[at - 1 : at + 4] == [
        "╭───╮╭───╮╭─*─╮",
        "│ 9♥││ 4♠││ 3♣│",
        "╰───╯╰───╯╰───╯",
        " [1]",
        "Follow the suit led.",
    ]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("4S", "You cannot play 4S. Follow the suit led (rule follow_suit)."),
        ("KS", "You do not hold KS."),
        ("2", "No move is marked [2]. The only mark is [1]."),
        ("0", "No move is marked [0]."),
        ("play", "`play` needs more, as in `play 9H`."),
        ("9H 4S", "Play one card at a time."),
        ("hlep", "Did you mean `help`?"),
        (",", "is not a move in this game"),
        ("/", "is not a move in this game"),
        ("x" * 10_000, "is not a move in this game"),
        ("undo", "You have made no move to take back."),
        ("hint", "Hint: play 9H is your only move."),
    ],
    ids=lambda value: value[:12],
)
def test_a_refusal_is_explained_and_costs_nothing(tmp_path, typed, answer):
    game = DUEL.replace("AH, 2H, KS} to", "AH} to")
    words = sit(tmp_path, game, f"{typed}\n9H\n", "--seat", 1).words
    assert answer in words
    assert words.count("Your move") >= 2
    assert "Trick 1: Ana A♥, you 9♥." in words


def test_a_number_is_a_bid_when_bids_are_on_offer(tmp_path):
    out = sit(tmp_path, BIDS, "1\n2\n").out
    assert "bid 2..7   pass\n" in out
    assert "“1” is not a move in this game" in out
    assert "You bid 2." in out


def test_a_number_that_two_verbs_take_is_not_guessed_at(tmp_path):
    out = sit(tmp_path, asking(["may bid n in 1..3", "may raise n in 3..4"]), "3\n4\n").out
    assert "Say which: `bid 3` or `raise 3`." in out
    assert "You raise 4." in out


@pytest.mark.parametrize(
    ("offer", "typed", "told"),
    [
        ("may call s in suits", "spades", "You call spades ♠."),
        ("may call s in suits", "h", "You call hearts ♥."),
        ("may call s in suits", "1", "You call clubs ♣."),
        ("may pick p in players", "bo", "You pick Bo."),
        ("may pick p in players", "pick Bo", "You pick Bo."),
        ("may pick p in players", "1", "You pick Bo."),
        ("may call c in deck", "4s", "You call 4♠."),
    ],
)
def test_an_argument_alone_makes_its_move(tmp_path, offer, typed, told):
    assert told in sit(tmp_path, asking([offer]), f"{typed}\n").out


@pytest.mark.parametrize(
    ("numbers", "text"),
    [([1, 2, 3], "1, 2, 3"), ([0, 1, 2, 3, 5], "0..3, 5"), (range(70, 251, 10), "70, 80 .. 250")],
)
def test_runs_of_numbers_are_shortened(numbers, text):
    assert ranges(list(numbers)) == text


@pytest.mark.parametrize("typed", ["1 2 done", "2h, ks, done", "discard 2H KS done"])
def test_discards_share_a_line_and_keep_the_marks_that_were_shown(tmp_path, typed):
    assert "You discard 2♥ K♠." in sit(tmp_path, DISCARDS, f"{typed}\n").out


def test_a_line_of_moves_stops_at_the_first_that_is_refused(tmp_path):
    out = sit(tmp_path, DISCARDS, "2H AH KS\n").out
    assert "You discard 2♥.\n" in out
    assert "You cannot discard AH. The ace must stay (rule keep_ace)." in out


def test_a_legal_move_wins_over_a_command_unless_it_has_a_slash(tmp_path):
    game = asking(["may quit", "may rebuy"])
    assert "You quit." in sit(tmp_path, game, "quit\n").out
    left = sit(tmp_path, game, "/quit\nrebuy\n").out
    assert "You quit" not in left
    assert left.endswith("You left the table in round 1.\n")
    assert "Trick 1" not in sit(tmp_path, game, "rebuy\nquit\nAH\n").out


def test_undo_takes_back_a_move_and_the_replies_to_it(tmp_path):
    after = sit(tmp_path, DUEL, "AH\nundo\nKS\n").out.partition("> undo")[2]
    assert "You took back `play AH`." in after
    assert "Trick 1: you K♠, Bo 4♠." in after


def test_the_hint_is_the_move_that_wins(tmp_path):
    game = asking(["may fold", "may claim: took = true", "may wait"]).replace(
        "winners: highest(players by tricks)",
        "var took = false\n    winners: seat(0) if took else seat(1)",
    )
    words = sit(tmp_path, game, "hint\n").words
    assert "Hint: claim." in words
    claim, fold = re.search(r"claim \((\d+)\), fold \((\d+)\)", words).groups()
    assert int(claim) > 50 > int(fold)


def test_the_match_goes_on_when_hidden_cards_cannot_be_guessed(tmp_path, monkeypatch):
    def give_up(self, view):
        raise trickrules.SampleError("none found")

    monkeypatch.setattr(SearchBot, "estimates", give_up)
    out = sit(tmp_path, DUEL, "hint\n2H\n1\n1\n", "--bots", "hard").out
    assert "There is no hint" in out
    assert "the match." in out


def test_rules_help_log_and_table_leave_the_turn_as_it_was(tmp_path):
    _, rules, help, log, table, _ = sit(tmp_path, DUEL, "rules\n?\nlog\ntable\n").out.split(
        "Your move"
    )
    assert "Follow the suit led" in rules
    assert all(command in help for command in ("hint", "undo", "save", "quit"))
    assert "Round 1: Bo deals" in log
    assert "Duel, round 1, trick 1" in table


@pytest.mark.parametrize("name", every_game())
def test_every_game_can_be_watched_to_its_end_within_80_columns(name):
    outcome = run("play", name, "--watch", "--seed", 1, "--ascii", typed=None)
    assert outcome.code == 0
    assert re.search(r"wins? the match\.|match ends in a tie\.", outcome.words)
    assert outcome.out.isascii()
    assert "\x1b" not in outcome.out
    assert max(map(len, outcome.out.split("\n"))) <= 80


@pytest.mark.parametrize("name", every_game())
def test_a_seat_is_shown_no_card_that_its_view_does_not_hold(name, tmp_path):
    save = tmp_path / "save.json"
    flags = ("--seat", 1, "--bots", "random", "--ascii", "--save", save)
    out = run("play", name, "--seed", 2, *flags, typed="1\n2\n1\n").out
    state = trickrules.restore(save.read_text())
    known = set(re.findall(r"\w+", str(state.view(1).to_dict())))
    # A card that is named as a trump, such as a left bower, may lie anywhere.
    shown = set(re.findall(r"\w+", re.sub("Trumps: .*?  ", "", out))) & set(
        map(str, state.game.deck)
    )
    assert shown
    assert shown <= known
    assert max(map(len, out.split("\n")[:-2])) <= 80


def test_the_largest_table_fits_in_80_columns():
    out = run("play", "cancellation_hearts", "--players", 11, "--seat", 10, "--bots", "random").out
    assert "▸ 10 You" in out
    assert max(map(len, out.split("\n"))) <= 80


def test_a_seed_repeats_a_match_with_its_searching_bots():
    def match(seed):
        options = ("--players", 2, "--set", "limit=2", "--bots", "easy,random")
        return run("play", "cucumber", "--watch", "--seed", seed, *options).out

    first = match(5)
    assert first == match(5) != match(6)
    assert "Bots: Ana (easy), Bo (random)." in first


def test_each_bot_has_its_own_level_and_sees_only_its_own_view(monkeypatch):
    asked = set()
    monkeypatch.setattr(SearchBot, "choose", lambda _, view: asked.add(view.seat) or view.moves[0])
    run("play", "cucumber", "--seat", 1, "--bots", "random,hard,random", typed="1\n1\n")
    assert asked == {2}


def test_a_rulesets_text_is_never_markup_or_a_terminal_code(tmp_path):
    text = "[red]x[/] :smile: [/b] \u202e"
    game = DUEL.replace("Win more tricks.", text).replace("Follow the suit led", text)
    outcome = sit(
        tmp_path, game.replace("AH, 2H, KS} to", "AH} to"), "4S\nrules\n\x1b[2J\n", "--seat", 1
    )
    assert outcome.words.count("[red]x[/] :smile: [/b] \\u202e") >= 4
    assert not {"\x1b", "\u202e"} & set(outcome.out)


def test_ascii_output_keeps_accented_words_readable(tmp_path):
    out = sit(
        tmp_path, DUEL.replace("Win more tricks.", "Bourré “fin” 勝"), "rules\n", "--ascii"
    ).out
    assert out.isascii()
    assert 'Duel: Bourre "fin" \\u52dd' in out


def test_many_variables_spill_into_notes_and_none_is_lost(tmp_path):
    names = [f"long_counter_{letter}" for letter in "abcdef"]
    declared = "".join(f"    var {name} per player = {100 + i}\n" for i, name in enumerate(names))
    out = sit(tmp_path, DUEL.replace("match:\n", f"match:\n{declared}"), "").out
    assert all(out.count(str(number)) == 2 for number in range(100, 106))
    assert max(map(len, out.split("\n"))) <= 80


def test_ctrl_c_leaves_cleanly_and_keeps_the_save(tmp_path):
    class Interrupted(io.StringIO):
        def readline(self, size):
            return super().readline(size) or signal()

    def signal():
        raise KeyboardInterrupt

    save = tmp_path / "save.json"
    outcome = run("play", "cucumber", "--bots", "random", "--save", save, typed=Interrupted("1\n"))
    assert (outcome.code, outcome.err.strip()) == (130, "")
    assert len(trickrules.restore(save.read_text()).history) >= 4


def test_a_ruleset_that_fails_in_play_is_reported_after_the_story(tmp_path):
    path = tmp_path / "broken.trick"
    path.write_text(DUEL.replace("match:", "scoring:\n    step oops: deal 1 to players\nmatch:"))
    outcome = run("play", path, "--watch")
    assert outcome.code == 1
    assert "Trick 2" in outcome.out
    assert "step oops" in outcome.err


def test_a_match_that_never_ends_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "MAX_DECISIONS", 20)
    out = sit(tmp_path, f"{DUEL}    until: round_number == 0\n", "", "--watch").out
    assert out.endswith("The match has not ended after 20 moves.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a game"),
        (["hearts", "--seat", "4"], "the seats are 0..3"),
        (["hearts", "--seat", "-1"], "the seats are 0..3"),
        (["hearts", "--seat", "1", "--watch"], "not allowed with"),
        (["hearts", "--bots", "genius"], "choose from random, easy, normal, hard"),
        (["hearts", "--bots", "easy,hard"], "all 3 bots"),
        (["hearts", "--delay", "nan"], "expected seconds"),
        (["hearts", "--resume", "x.json"], "holds its own game"),
        (["--resume", "nowhere.json"], "cannot read nowhere.json: no such file"),
        (["match.json"], "--resume match.json"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, cause):
    outcome = run("play", *arguments)
    assert outcome.code == 2
    assert cause in outcome.err
