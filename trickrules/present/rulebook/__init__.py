"""A game's rules in English, made from its syntax tree and the compiler's model of that tree.

`rulebook` lays out a `document`, which `rendering` prints. `trick_play` and `ranking` word the
trick, `steps` the statements, `expressions` the values and conditions, and `vocabulary` the names.
They build on the noun phrases of `things`, the comparisons of `claims` and the grammar of
`english`. `live` skips what the options rule out, and `rulings` finds the comments to pass on.
`passages` puts a catalog's translations in the place of the English.
"""
