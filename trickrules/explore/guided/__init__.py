"""The guided search: a fuzzer for matches, which knows no game.

`marks` rewrites a program so that a round leaves a record of the branches that it took, and of how
close the two sides of each comparison came. The `corpus` keeps the rounds that did something new,
each with the position after it. A `hunt` picks one, and either plays it again with a small change
or plays on from it. `dealer` chooses the cards and `players` the moves. For `diff`, a second game
plays along, and `referee` holds the two against each other.

All of that is written as routines, so it runs in machine code or in Python, with the same results.
`arena` compiles a setup and reads a find back as a real match, `campaign` shares a budget among
setups and threads, `cases` makes a find short to write, and `gaps` says what play never reached.
"""
