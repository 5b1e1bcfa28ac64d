"""What an editor asks about a ruleset that is being written. Private to trickrules.

A `Workspace` holds the open texts. `problems`, `hover`, `completion`, `navigation`, `rename`,
`outline` and `formatting` answer with plain values, from the compiler's own tables. Only `server`
knows the Language Server Protocol, and only it needs pygls.
"""
