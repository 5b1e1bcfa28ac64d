"""The table with picks, several arguments, open hands, and moves inside a trick or out of turn."""

import re

import pytest

import trickrules
from tests.cli.table import DUEL, asking, run, sit
from trickrules.cli._table import files, shorthand

BURY = asking(["may bury cs in 2 of hand: move cs to stock"])
BIDS = asking(
    [
        "may pass",
        "may bid n in 1..7, s in strains:",
        '    require high "Too low": n > 1 or s > hearts',
    ]
)
BIDS += "choice strains in clubs, diamonds, hearts, spades, notrump\n"
DUMMY = f"""{DUEL}
lead:
    step dummy:
        if trick_number == 1:
            open seat(1).hand
            act seat(0) for seat(1)
"""
KNOCK = DUEL + "follow:\n    may knock by players - {player}\n"
PASSING = DUEL.replace(
    "    step play:",
    """\
    step passing:
        ask players starting with seat(1) together "Give two cards to {next(player)}":
            may give cs in 2 of hand: move cs to next(player).hand
    step play:""",
)


@pytest.mark.parametrize("typed", ["1\n3\n", "1 3\n", "bury 2H KS\n", "2h\nks\n"])
def test_cards_are_picked_singly_or_on_a_line_and_keep_their_marks(tmp_path, typed):
    assert "You bury 2♥ K♠." in sit(tmp_path, BURY, typed).words


def test_the_picks_so_far_are_ticked_and_not_told(tmp_path):
    words = sit(tmp_path, BURY, "1\n").words
    assert "[✓] [2] [3] Bury 2 cards. Picked 1 of 2: 2♥." in words
    assert "You bury" not in words


def test_enter_ends_a_choice_and_done_alone_chooses_nothing(tmp_path):
    game = BURY.replace("in 2 of", "in 0..2 of")
    assert "You bury A♥." in sit(tmp_path, game, "2\n\n").words
    assert "You bury no cards." in sit(tmp_path, game, "done\n").words
    assert "You bury" not in sit(tmp_path, game, "\n").words


def test_undo_takes_back_one_pick_or_a_finished_choice_whole(tmp_path):
    words = sit(tmp_path, BURY, "1\nundo\n2 3\nundo\n1 2\n").words
    assert "You took back `bury 2H`." in words
    assert "You took back `bury AH`, `bury KS`." in words
    assert "You bury 2♥ A♥." in words


def test_several_cards_to_a_trick_share_a_line_and_a_place(tmp_path):
    game = DUEL.replace("== clubs", "== hearts") + "lead:\n    cards: 1..2\n"
    words = sit(tmp_path, game, "2H AH\n").words
    assert "Trick 1: you 2♥ A♥, Bo " in words
    assert "0 You 2♥ A♥" in words


def test_many_bids_are_given_as_patterns(tmp_path):
    words = sit(tmp_path, BIDS, "").words
    assert "bid 1 spades/notrump bid 2..7 clubs/diamonds/hearts/spades/notrump" in words


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("2h", "You bid 2 ♥."),
        ("3nt", "You bid 3 notrump."),
        ("bid 1♠", "You bid 1 ♠."),
        ("7 Diamonds", "You bid 7 ♦."),
        ("1c", "Not `bid 1 clubs`: Too low"),
        ("1", "Say which: `bid 1 spades` or `bid 1 notrump`."),
    ],
)
def test_a_bid_can_be_typed_in_short(tmp_path, typed, said):
    assert said in sit(tmp_path, BIDS, f"{typed}\n").words


def test_a_long_uneven_list_of_numbers_is_cut_short():
    squares = [n * n for n in range(1, 21)]
    assert shorthand.ranges(squares).endswith("121, 144 and 8 more, up to 400")


def test_the_dummys_cards_are_played_from_the_open_hand(tmp_path):
    words = sit(tmp_path, DUMMY, "AH\n4S\n1\n").words
    assert "You play A♥. Bo's hand is open: 3♣ 9♥ 4♠. You play for Bo." in words
    assert "played by you" in words
    assert "You: 2♥ K♠ ╭" in words
    assert "Your move for Bo (Enter for play 9H)> 4S You cannot play 4S. Follow" in words
    assert "Trick 1: you A♥, Bo 9♥. You take it." in words


def test_enter_waits_and_waiting_is_not_told(tmp_path):
    words = sit(tmp_path, KNOCK, "AH\n\n").words
    assert "Your move (knock, Enter for wait)> Trick 1: you A♥, Bo 9♥." in words
    assert "You wait" not in words


def test_a_move_inside_a_trick_is_told_after_the_cards_before_it(tmp_path):
    words = sit(tmp_path, KNOCK, "AH\nknock\n\n").words
    assert words.count("You play A♥, then knock.") == 1
    assert "Trick 1: you A♥, Bo 9♥." in words


def test_a_player_who_can_only_wait_is_not_asked(tmp_path):
    game = KNOCK.replace("{player}\n", '{player}:\n        require never "No": tricks > 5\n')
    words = sit(tmp_path, game, "AH\nundo\n").words
    assert "wait" not in words
    assert "You took back `play AH`." in words


def test_a_trick_that_is_broken_off_still_has_its_card_told(tmp_path):
    game = DUEL + "lead:\n    step stop: end round\n"
    assert "You play A♥." in sit(tmp_path, game, "AH\n").words


def test_a_move_is_told_and_offered_by_its_label(tmp_path):
    words = sit(tmp_path, asking(['may close "close the talon"', "may pass"]), "close\n").words
    assert "Close the talon or pass." in words
    assert "You close the talon." in words


def test_a_save_keeps_a_pick_made_among_answers_given_together(tmp_path):
    save = tmp_path / "save.json"
    words = sit(tmp_path, PASSING, "1\n", "--save", save).words
    assert "Give two cards to Bo." in words
    assert "Bo give" not in words
    resumed = run("play", "--resume", save, typed="undo\n2 3\n").words
    assert "Picked 1 of 2: 2♥." in resumed
    assert "You took back `give 2H`." in resumed
    assert "Bo gives 2 cards. You give A♥ K♠." in resumed


def test_a_save_with_an_answer_out_of_turn_has_a_timeline():
    state = trickrules.loads(PASSING).start(seed=1).apply("give 2H KS", seat=0)
    assert state.turn == 1
    assert files.timeline(state)[-1] == state


def test_replay_steps_over_picks(tmp_path):
    save = tmp_path / "save.json"
    sit(tmp_path, BURY, "1 2\n", "--save", save)
    assert "Move 2 of 2>" in run("replay", save, "--step", typed="n\n").out


def test_a_choice_of_several_cards_is_one_sentence():
    state = trickrules.loads(BURY.replace("in 2 of", "in 0..2 of")).start(seed=1)
    at, two = state.event_count, state.apply("bury 2H KS")
    assert str(two.events[at]) == "Seat 0: bury 2H KS."
    assert str(two.view(1).events[at]) == "Seat 0: bury 2 cards."
    assert str(state.apply("done").view(1).events[at]) == "Seat 0: bury no cards."


def test_a_trick_lists_no_card_of_one_that_was_broken_off(tmp_path):
    game = DUEL.replace(
        "    step play: play tricks",
        "    step play:\n        play tricks\n        move trick to stock\n"
        "        play trick among seat(1)",
    )
    words = sit(
        tmp_path, game + "lead:\n    step stop:\n        if played == AH: break\n", "AH\n"
    ).words
    assert re.search(r"You play A♥\..* Trick 2: Bo \S+ Bo takes it", words)


def test_notes_that_would_be_squeezed_go_under_the_rows(tmp_path):
    columns = "".join(f"    var column_{n} per player = 0\n" for n in range(4))
    marks = "".join(f"    var a_long_mark_{n} per player = true\n" for n in range(3))
    out = sit(tmp_path, f"{DUEL}round:\n{columns}{marks}", "").out
    assert "You: a long mark 0, a long mark 1, a long mark 2" in out
