import pytest

from trickrules import _extras

collect_ignore_glob = [] if _extras.installed("gymnasium") else ["test_*.py"]


@pytest.fixture(params=["python", "native"])
def engine(request, monkeypatch):
    """Runs a test with the `fast` extra, and as if it were not installed."""
    if request.param == "native":
        pytest.importorskip("llvmlite")
    else:
        installed = _extras.installed
        monkeypatch.setattr(_extras, "installed", lambda m: m != "llvmlite" and installed(m))
    return request.param
