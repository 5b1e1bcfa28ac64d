"""Run in Pyodide by `bundle.js`. It packs the Python, and gives what the page knows without it.

Each visit starts Python afresh, so what it imports is compiled here.
"""

import compileall
import json
import py_compile
import re
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

SITE = Path("/app")
# Unpacking changes each file's time, which would make its bytecode look stale.
MODE = py_compile.PycInvalidationMode.UNCHECKED_HASH
SELDOM_IMPORTED = re.compile("/(rich|cli|rl|simulation|testing|native)/")


def pack_site() -> None:
    compileall.compile_dir(SITE, rx=SELDOM_IMPORTED, quiet=1, invalidation_mode=MODE)
    with ZipFile("/dist/site.zip", "w", ZIP_DEFLATED) as archive:
        for path in sorted(SITE.rglob("*")):
            # pip notes there where on this machine the wheel came from.
            if path.name != "direct_url.json":
                archive.write(path, path.relative_to(SITE))


def compile_standard_library() -> None:
    """Pyodide's comes as source. The modules that have been imported so far get bytecode."""
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    used = {file.partition(".zip/")[2] for file in files}
    with ZipFile("/dist/pyodide/python_stdlib.zip", "a", ZIP_DEFLATED) as archive:
        for name in sorted(used.intersection(archive.namelist())):
            source = archive.extract(name, "/tmp")
            py_compile.compile(source, f"{source}c", name, doraise=True, invalidation_mode=MODE)
            archive.write(f"{source}c", f"{name}c")


def title(game: str) -> str:
    text = (SITE / f"trickrules/rulesets/{game}.trick").read_text(encoding="utf-8")
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.findall(r"(?m)^game (\w+)", text)[0])


def main() -> str:
    pack_site()
    sys.path.insert(0, str(SITE))
    import service

    import trickrules
    from trickrules.editing import Draft

    service.serve("running")
    facts = {
        "games": [{"id": game, "title": title(game)} for game in trickrules.catalog()],
        "welcome": Draft.template("my cucumber", "cucumber"),
        "mostBytes": Draft.MOST_BYTES,
    }
    compile_standard_library()
    return json.dumps(facts)


main()
