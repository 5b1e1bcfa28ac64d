"""Mistakes that the compiler finds: a code, and a ruleset with `→` where the error points."""

HEAD = 'game Mine "A game"\nplayers 4\ndeck french:\n    points = {QS: 13, hearts: 1}\n'
BODY = """round:
    var trump: suit
    var bid per player = 0
    pile kitty seen by nobody
    step deal: deal 5 to players
    step play: play tricks
match:
    var score per player = 0
"""


def game(more):
    return HEAD + BODY + more + "\n"


def step(*lines):
    return game("scoring:\n    step count:\n" + "\n".join(f"        {line}" for line in lines))


def test(condition):
    return step(f"if {condition}: pass")


def rule(clauses, section="follow"):
    return game(f'{section}:\n    rule mine "A rule": {clauses}')


def lead(*lines):
    return game("lead:\n" + "\n".join(f"    {line}" for line in lines))


def betting(statement):
    return step(statement) + "betting:\n    chips: 10\n    pot plate\n"


def child(more):
    return f'game Mine extends cucumber "A house rule"\n{more}\n'


def bare(more):
    return f'game Mine "A game"\n{more}\nround:\n    step deal: deal 1 to players\n'


def strains(more):
    return more + "choice strains in clubs, hearts, notrump:\n    each = {clubs: 20, else: 30}\n"


def styled(more):
    return game(f'option style = rubber in rubber, chicago "How to score"\n{more}')


CASES = [
    ("unknown-name", test("→delaer == seat(0)")),
    ("unknown-name", test("trump == →heart")),
    ("unknown-name", test("→zzz > 1")),
    ("unknown-name", test("→card == QS")),
    ("unknown-name", test("→cuont(players) > 1")),
    ("unknown-name", step("if true: let x = 1", "dealer.score = →x")),
    ("unknown-name", step("ask dealer until →don:", "    may done")),
    ("unknown-name", game("deck:\n    value = {→haerts: 1}")),
    ("unknown-name", game("define unused = →nothing + 1")),
    (
        "unknown-name",
        test("→bonus > 0") + 'variant extra "More":\n    round:\n        var bonus = 1\n',
    ),
    ("unknown-name", game('variant off "Never on":\n    replace step deal: deal →sevn to players')),
    ("unknown-name", game('example "Mine":\n    expect →scores == 1')),
    ("unknown-name", game('example "Mine":\n    cards →kity: AS')),
    ("unknown-name", game('example "Mine":\n    0: play AS is refused by →nothing')),
    ("unknown-attribute", step("for p in players: p.→scroe += 1")),
    ("unknown-attribute", test("best.→siut == hearts")),
    ("unknown-attribute", test("dealer.→points > 0")),
    ("unknown-attribute", test("dealer.won.→points > 0")),
    ("unknown-attribute", test("players.→size > 0")),
    ("unknown-card", test("best == →1S")),
    ("unknown-card", test("best == →TH")),
    ("unknown-card", test("best == →SQ")),
    ("unknown-card", game("deck:\n    value = {→QX: 1}")),
    ("unknown-card", test("best == →2C") + "deck:\n    without: rank == 2\n"),
    ("unknown-rank", test("best.rank == →11")),
    ("unknown-type", game("round:\n    var maker: →playr")),
    ("unknown-game", 'game Mine extends →cucmber "A typo"\n'),
    ("unknown-deck", bare("players 2\ndeck →frnch")),
    ("unknown-section", game("→scorring:\n    step count: pass")),
    ("unknown-setting", game("match:\n    →untill: true")),
    ("unknown-option", child("option →limt = 21")),
    ("python-habit", test("→True")),
    ("python-habit", test("trump == →None")),
    ("python-habit", test("→len(players) > 1")),
    ("python-habit", test("→(trump == hearts) | (trump == clubs)")),
    ("unlike-comparison", test("→best == hearts")),
    ("unlike-comparison", test("→best == A")),
    ("unlike-comparison", test("→dealer == 0")),
    ("unlike-comparison", test("→best.suit == 3")),
    ("unlike-comparison", test("→best > led")),
    ("unlike-comparison", test("→dealer.won == 0")),
    ("unlike-comparison", test("→best == lowest(deck)")),
    ("unlike-comparison", test("→hearts in dealer.won")),
    ("rank-and-number", test("→best.rank < 7")),
    ("wrong-type", test("→dealer.won")),
    ("wrong-type", test("→dealer.score")),
    ("wrong-type", step("dealer.score += →best")),
    ("wrong-type", step("dealer.score += →dealer.won")),
    ("wrong-type", step("trump = →best")),
    ("wrong-type", step("dealer.score = →none")),
    ("wrong-type", step("eliminate →0")),
    ("wrong-type", step("ask →players: may pass")),
    ("wrong-type", step("for n in →5: pass")),
    ("wrong-type", step("let p = →dealer + 1")),
    ("wrong-type", betting("pay 1 from plate to →players")),
    ("wrong-type", betting("split 1 from →dealer among players")),
    ("no-owner", step("→score += 1")),
    ("no-owner", test("→tricks > 2")),
    ("no-owner", game("define top = →rank == J")),
    ("unknown-name", step("play trick: eliminate →player")),
    ("wrong-type", rule("must →QS")),
    ("wrong-type", game("ranking:\n    strength: -→rank if trump == none else rank")),
    ("rank-and-number", game("deck:\n    without: →rank < 10\nranking:\n    order: A K Q J 10")),
    ("no-owner", test("→points > 2")),
    ("chips-need-pay", betting("→dealer.chips += 5")),
    ("chips-need-pay", betting("→plate = 0")),
    ("read-only", step("→dealer = winner")),
    ("read-only", step("→dealer.tricks = 0")),
    ("read-only", step("→kitty = dealer.won")),
    ("read-only", step("for p in players: →p = dealer")),
    ("not-a-pile", step("move QS to →dealer")),
    ("not-a-pile", step("let cards = dealer.hand", "move QS to →cards")),
    ("not-a-pile", step("move QS to →trick")),
    ("no-trick-yet", rule("must suit == →led.suit", "lead")),
    ("no-trick-yet", rule("must →follows", "lead")),
    ("no-trick-yet", game("round:\n    step early before play: trump = →best.suit")),
    ("no-trick-yet", game("define top = best\nround:\n    var mark = →top")),
    ("hidden-information", rule("must card in lowest(→dealer.hand)")),
    ("hidden-information", rule("when →holder(QS) == dealer must follows")),
    ("hidden-information", step("ask dealer: may take c in →kitty")),
    ("hidden-information", step("let peek = kitty", "ask dealer: may take c in →peek")),
    (
        "hidden-information",
        step("let n = 1", "if QS in kitty: n = 2", "ask dealer: may bid x in 1..→n"),
    ),
    (
        "hidden-information",
        step("ask dealer:", '    may knock: require safe "Not safe": QS in →next(dealer).hand'),
    ),
    (
        "hidden-information",
        step(
            "let p = dealer",
            "ask p until done:",
            "    may look c in →p.hand: p = next(p)",
            "    may done",
        ),
    ),
    (
        "hidden-information",
        step("let p = dealer", "let cards = p.hand", "p = next(p)", "ask p: may look c in →cards"),
    ),
    (
        "hidden-information",
        step("let cards = winner.hand", "play trick", "ask winner: may look c in →cards"),
    ),
    (
        "hidden-information",
        step(
            "let p = dealer",
            "ask p:",
            "    may pick c in hand:",
            "        p = next(p)",
            "        ask p: may guess d in deck - →c",
        ),
    ),
    (
        "hidden-information",
        step(
            "let seen = trick",
            "for p in players:",
            "    ask p: may look c in →seen",
            "    seen = p.hand",
        ),
    ),
    (
        "hidden-information",
        step(f"let cards = {'dealer.hand | ' * 16}kitty", "ask dealer: may look c in →cards"),
    ),
    (
        "hidden-information",
        step(
            "let n = 0",
            "repeat 5:",
            "    n += 1",
            "    if QS in kitty: break",
            "ask dealer: may bid x in 0..→n",
        ),
    ),
    ("self-comparison", step("for suit in suits:", "    show deck where →suit == suit")),
    ("self-comparison", rule("must count(hand where →card.suit == suit) > 1")),
    ("cycle", game('option odd = true\nvariant →odd "Odd":\n    option odd = false')),
    ("used-too-early", step("for p in →winners: p.score += 1")),
    ("wrong-type", game("round:\n    var order = →players starting with dealer")),
    ("card-in-when", rule("when →suit == hearts must follows")),
    ("bad-call", test("→count(players, teams) > 1")),
    ("bad-call", test("→sum(dealer.won) > 1")),
    ("bad-call", test("count(players by →score) > 1")),
    ("bad-order", game("ranking:\n    →order: A K Q J 10 9 8 7 6 5 4 3")),
    ("bad-order", game("ranking:\n    order: A K Q J →T 9 8 7 6 5 4 3 2")),
    ("bad-table", game("deck:\n    value = {A: 14, else: →face}")),
    ("bad-table", game("deck:\n    value = {A: 14, →A: 1}")),
    ("bad-setting", game("ranking:\n    ties: →highest")),
    ("bad-setting", game("ranking:\n    →suits: hearts clubs")),
    ("bad-setting", game("match:\n    until: true, →false")),
    ("bad-deck", game("deck:\n    →without: true")),
    ("bad-deck", game("deck:\n    copies: →0")),
    ("bad-players", bare("players 2..4 default →5\ndeck french")),
    ("bad-players", bare("players →4..2\ndeck french")),
    ("bad-players", bare("players 5\nteams →2\ndeck french")),
    ("bad-option", game('option limit = →0 in 1..9 "A limit"')),
    ("bad-option", child("option limit = →true")),
    ("bad-declaration", game("round:\n    →pile widow")),
    ("bad-declaration", game("round:\n    var →maker = none")),
    ("bad-declaration", game("round:\n    var secret seen by →owner = 0")),
    ("bad-declaration", game("round:\n    var n per →seat = 0")),
    ("bad-example", game('example "Mine":\n    →4: play AS')),
    ("bad-example", game('example "Mine":\n    with →players = 9\n    expect true')),
    ("bad-example", game('example "Mine":\n    cards 0: AS\n    cards 1: →AS')),
    ("not-constant", game("betting:\n    chips: →round_number")),
    ("not-constant", game("deck:\n    without: suit == →trump")),
    ("used-too-early", game("round:\n    var a = →b\n    var b = 1")),
    ("cycle", game("define a = b\ndefine b = →a")),
    ("cycle", game("ranking:\n    trumps: suit == →best.suit")),
    ("duplicate-name", game("scoring:\n    step →deal: pass")),
    ("duplicate-name", child('follow:\n    rule →head "Again": must true')),
    ("duplicate-name", game("round:\n    var →trump = 0")),
    ("duplicate-name", game("define →kitty = 1")),
    ("duplicate-name", step("ask dealer:", "    may pass", "    may →pass")),
    ("patch-names-nothing", child("drop rule →ace_lead")),
    ("patch-names-nothing", child("replace step →scoring: pass")),
    ("patch-names-nothing", child("round:\n    step mine after →dael: pass")),
    ("patch-names-nothing", child("drop require →anything")),
    ("patch-names-nothing", child("drop variant →flexable")),
    ("patch-names-nothing", child("deck:\n    →values |= {A: 15}")),
    ("patch-conflict", child("option flexible = true\ndrop rule →head")),
    ("misplaced", game("scoring:\n    →var extra = 0")),
    ("misplaced", game("round:\n    →until: true")),
    ("misplaced", step("→break")),
    ("misplaced", step("→end round")),
    ("misplaced", step("ask dealer: may →pass secretly")),
    ("missing-section", step("→pay 1 from players to dealer")),
    ("missing-section", "→" + bare("players 2")),
    ("missing-section", "→" + bare("deck french")),
    ("missing-section", '→game Mine "A game"\nplayers 2\ndeck french\n'),
    ("missing-section", "→" + game("").partition("\n")[2]),
    ("unreadable-file", 'game Mine extends →"other.trick" "From text"\n'),
    ("unreadable-file", game('use →"house.trick"')),
    ("unknown-part", game("use →meld")),
    ("hidden-information", game("display held per player = sum(→hand by points)")),
    ("hidden-information", game("display top = revealed(first(→kitty))")),
    ("wrong-type", game("display choices = →1..3")),
    ("bad-declaration", game("display taken per →plyer = tricks")),
    ("no-owner", game("display taken = →tricks")),
    ("no-owner", test("→taken > 0") + "display taken per player = tricks\n"),
    ("read-only", step("→dealer.taken = 1") + "display taken per player = tricks\n"),
    ("cycle", game("display taken per player = →taken + 1")),
    ("duplicate-name", game("display →score per player = tricks")),
    ("patch-names-nothing", child("drop display →taken")),
    ("bad-setting", game("    score: →scroe")),
    ("bad-setting", game("    score: →trump")),
    ("bad-setting", game("    score: →chips")),
    ("bad-setting", game("    score: →bid + 1")),
    ("unknown-part", game("use →hearts")),
    ("unknown-game", "game Mine extends →melds\n"),
    ("misplaced", game('variant more "More":\n    →use melds')),
    ("misplaced", game("scoring:\n    →use melds")),
    ("duplicate-name", game("use melds\nround:\n    var →longest_run = 0")),
    ("bad-call", test("any(→runs(deck))")),
    ("wrong-type", test("natural(→hearts) > 1")),
    ("limit", bare("players →2..13\ndeck french")),
    ("limit", game("deck:\n    →copies: 3")),
    ("limit", step("ask dealer: may bid n in →1..1001")),
    ("duplicate-name", game("choice bids in solo, →solo")),
    ("duplicate-name", game("choice bids in solo, →kitty")),
    ("duplicate-name", game("choice bids in solo:\n    →points = {solo: 1}")),
    ("duplicate-name", game("round:\n    var contract in →hearts, solo")),
    ("bad-declaration", game("choice bids in solo, slam\nchoice →calls in slam, solo")),
    ("unknown-name", game("choice bids in solo, slam:\n    worth = {→sollo: 1}")),
    ("unknown-type", strains(game("round:\n    var named: set of →strians"))),
    ("unlike-comparison", test("→solo < slam") + "round:\n    var contract in solo, slam\n"),
    ("unlike-comparison", strains(test("→solo < notrump") + "choice bids in solo\n")),
    ("unlike-comparison", strains(test("→spades == notrump"))),
    ("wrong-type", strains(test("→solo.each > 1") + "choice bids in solo\n")),
    ("wrong-type", strains(test("→spades.each > 1"))),
    ("wrong-type", strains(step("trump = →notrump"))),
    ("wrong-type", strains(game("round:\n    var strain in strains = →spades"))),
    ("wrong-type", strains(step("let s = notrump", "s = →solo") + "choice bids in solo\n")),
    ("no-owner", strains(test("→each > 1"))),
    ("unknown-attribute", strains(test("QS.→each > 1"))),
    ("limit", game(f"choice many in {', '.join(f'm{n}' for n in range(60))}, →last")),
    ("bad-option", game('option style = →rubber "How to score"')),
    ("bad-option", game('option style = →ruber in rubber, chicago "How to score"')),
    ("bad-option", child("option limit = →short")),
    ("bad-option", styled('variant style = →chicgo "Four deals"')),
    ("unknown-option", styled('variant →styl = chicago "Four deals"')),
    ("duplicate-name", styled('variant style = rubber "One"\nvariant →style = rubber "Two"')),
    ("bad-example", styled('example "Mine":\n    with →style = duplicate')),
    (
        "unknown-name",
        styled(
            'variant style = chicago "Off":\n    replace step deal: deal →sevn to players\n'
            'variant style = rubber "On":\n    replace step deal: deal 7 to players'
        ),
    ),
    ("bad-call", test("→all(players where score > 0)")),
    ("wrong-type", test("all(players by →score)")),
    # Moves of several arguments or cards
    ("duplicate-name", lead("may bid n in 1..2, →n in suits")),
    ("misplaced", lead("may bury →cs in 2 of hand, s in suits")),
    ("limit", lead("may bid n in →0..player.score, s in suits")),
    ("limit", lead("→may swap a in hand, b in hand, c in hand")),
    ("limit", lead(f"may bid {', '.join(f'a{n} in {{1}}' for n in range(8))}, →last in {{1}}")),
    ("wrong-type", lead("may bury cs in 2 of →suits")),
    ("wrong-type", lead("may bury cs in →{1, 3} of hand")),
    ("hidden-information", lead("may bury cs in count(→kitty where rank == A) of hand")),
    ("used-too-early", lead("may bury cs in 2 of hand:", '    require two "Two": any(→cs)')),
    ("misplaced", lead("may bury c in hand:", '    →rule low "Low": must rank != A')),
    ("misplaced", lead("may bury cs in 2 of hand:", '    rule low "Low" →after x: must true')),
    ("duplicate-name", lead("may bury cs in 0..2 of hand", "may →meld cs in 0..2 of hand")),
    ("duplicate-name", lead("may bury cs in 0..2 of hand", "may →done")),
    # Inside a trick, out of turn and all at once
    ("duplicate-name", lead("may →play")),
    ("duplicate-name", lead("may →wait by players")),
    ("misplaced", lead("step again: →play trick")),
    ("misplaced", game("round, →follow:\n    step more: pass")),
    ("misplaced", step("ask dealer: may knock by →players")),
    ("misplaced", step("ask players together:", "    →may go:", "        ask dealer: may stop")),
    ("hidden-information", lead("may knock by players where AS in →hand")),
    ("hidden-information", step("ask players together: may take c in →dealer.hand")),
    ("hidden-information", game("ranking:\n    free: card in →kitty")),
    ("cycle", game("ranking:\n    strength: →power")),
    ("not-a-pile", step("open →kitty")),
    # Procedures
    ("unknown-name", step("do →settel") + "define settle:\n    pass\n"),
    ("bad-call", step("→do settle(1)") + "define settle:\n    pass\n"),
    ("bad-call", test("→settle") + "define settle:\n    pass\n"),
    ("cycle", game("define settle:\n    →do settle")),
    ("duplicate-name", game("define settle(p, →p):\n    pass")),
    ("misplaced", step("repeat 2: do settle") + "define settle:\n    →break\n"),
    # Values in texts
    ("reserved-brace", lead('rule low →"Not {card": must rank != A')),
    ("reserved-brace", lead('may close →"close {trump}"')),
    ("incomplete-line", lead('rule low →"Not {}": must rank != A')),
    ("unknown-name", lead('rule low "Not {→crad}": must rank != A')),
    ("wrong-type", step('ask dealer "Bid {→1..3}": may pass')),
    ("hidden-information", step('ask dealer "Guess {→kitty}": may pass')),
    ("patch-names-nothing", child("drop may →knock")),
]
