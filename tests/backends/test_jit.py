"""What LLVM allocates for a compile is freed, and only once."""

import gc

import pytest
from llvmlite.binding import ffi, newpassmanagers

from trickrules.backends.native import counting, jit

FREE = "LLVMPY_DisposeNewModulePassManger"


@pytest.mark.parametrize("closes", [False, True], ids=["llvmlite as it is", "llvmlite mended"])
def test_the_optimizer_is_freed_exactly_once(monkeypatch, closes):
    freed, free = [], getattr(ffi.lib, FREE)

    def counted(passes):
        freed.append(passes.closed)
        if len(freed) == 1:
            free(passes)

    monkeypatch.setitem(ffi.lib._fntab, FREE, counted)
    if closes:
        monkeypatch.setattr(newpassmanagers.ModulePassManager, "_dispose", counted)
    library = jit.Library(counting.write(), jit.Target(), optimize=True)
    gc.collect()
    assert library.address(counting.NAME)
    assert freed == [False]


def test_code_that_calls_a_missing_function_is_refused_and_never_run():
    source = (
        "declare void @no_such_thing()\ndefine void @f() {\ncall void @no_such_thing()\nret void\n}"
    )
    with pytest.raises(RuntimeError, match="a function that this process lacks"):
        jit.Library(source, jit.Target(), optimize=False)
