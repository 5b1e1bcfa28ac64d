"""Machine code, through llvmlite.

`assembly` writes LLVM instructions, and `jit` compiles the text. `expressions` and `statements`
translate the IR, for two kinds of function: `stepping` runs to the next decision, and `kernel`,
which `backend` calls, plays whole matches with `random_play`. `translation` compiles routines,
and `calling` hands them their arguments.
"""
