"""Julepe in Spanish, with chips brought from an earlier evening and a player who goes home.

python examples/julepe_es.py

You are Ana. Type a move's number, or `salir` to leave when the hand ends.
"""

import trickrules
from trickrules.bots import RandomBot

CHIPS = {"Ana": 1250, "Blas": 800, "Carmen": 1000, "Íñigo": 950}
"""What each player had when the last evening ended."""
CARDS = tuple[trickrules.Card, ...]
YOU = 0
EARLY_LEAVER, LEAVES_AFTER = 3, 2
"""Íñigo goes home after the second hand."""


def ask(narrator: trickrules.Narrator, view: trickrules.View) -> trickrules.Move | None:
    """The move that the player chooses, or None if they want to leave."""
    assert view.decision is not None
    print(f"\n{narrator.say('trumps')}: {narrator.trumps(view)}")
    # The story tells a trick when it ends, so the cards that lie in this one are shown here.
    for pile, cards in (("trick", view.get("trick", CARDS)), ("hand", view.sorted_hand)):
        if cards:
            print(f"{narrator.say(pile)}: {narrator.listed([narrator.say(c) for c in cards])}")
    print(narrator.say(view.decision))
    menu = {str(number): move for number, move in enumerate(view.moves, 1)}
    for number, move in menu.items():
        print(f"  {number}. {narrator.say(move, step=view.decision.step)}")
    while True:
        try:
            typed = input("> ").strip().lower()
        except EOFError:
            return None
        if typed == "salir":
            return None
        if typed in menu:
            return menu[typed]
        print(f"Escribe un número del 1 al {len(menu)}, o «salir».")


def print_score_sheet(narrator: trickrules.Narrator, view: trickrules.View) -> None:
    rows = [[narrator.say("round_number"), *CHIPS, narrator.say("plato")]]
    for result in view.rounds:
        numbers = [result.number, *result.get("chips", tuple[int, ...]), result.get("plato", int)]
        rows.append([narrator.say(number) for number in numbers])
    print()
    for row in rows:
        print("".join(cell.rjust(8) for cell in row))


def main(seed: int | None = None) -> trickrules.State:
    game = trickrules.load("julepe", players=len(CHIPS), rounds=4)
    narrator = trickrules.Narrator(game, "es", list(CHIPS), you=YOU)
    state = game.start(seed=seed, values={"chips": tuple(CHIPS.values())})
    bot = RandomBot(seed=seed)
    told = None
    while True:
        view = state.view(YOU)
        for line in narrator.story(view, since=told):
            print(line["text"])
        if told is not None and len(view.rounds) > len(told.rounds):
            print_score_sheet(narrator, view)
        told = view
        seat = state.turn
        if seat is None:
            return state

        staying = set(view.players) - set(view.retiring)
        if view.round == LEAVES_AFTER and EARLY_LEAVER in staying:
            state = state.retire(EARLY_LEAVER)
        elif seat == YOU and YOU in staying:
            move = ask(narrator, view)
            state = state.retire(YOU) if move is None else state.apply(move)
        else:
            # A seat that is leaving is asked until its hand ends, so a bot plays for it.
            state = state.apply(bot.choose(state.view(seat)))


if __name__ == "__main__":
    main()
