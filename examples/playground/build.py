"""Builds the playground as a folder of static files, and serves it to this machine.

    python examples/playground/build.py

It needs pip, Node 20 or later and npm. It installs nothing outside a temporary folder.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
WEB_TABLE = HERE.parent / "web_table"

FROM_THE_TABLE = ("answers", "choices", "lobby", "names", "payload", "refusals", "speech", "texts")
UNUSED = ("babel", "charset-normalizer")
"""They serve other languages and files of bytes, and would nearly double the download."""


def build(out: Path) -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        sys.exit("The playground is built with Node 20 or later and npm, which are not on PATH.")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for name in ("package.json", "package-lock.json", "bundle.js"):
            shutil.copy(HERE / name, work)
        flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]
        run("Fetching Pyodide and CodeMirror", [npm, "ci", "--loglevel=error", *flags], work)
        install_python(work / "site")
        run("Bundling the page", [node, "bundle.js", CHECKOUT], work)
        # Nothing is deleted, so a wrong `--out` loses no other file, and a failed build no page.
        shutil.copytree(work / "dist", out, dirs_exist_ok=True)


def install_python(site: Path) -> None:
    """The wheel and its dependencies, packed as in the manual's page on embedding."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = [each for each in project["dependencies"] if not each.startswith(UNUSED)]
    pip, work = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"], site.parent
    run("Building the wheel", [*pip, "wheel", "--no-deps", CHECKOUT], work)
    pure = ["--no-compile", "--platform", "any", "--only-binary", ":all:", "--target", site]
    wanted = [*work.glob("*.whl"), *needed, "--constraint", HERE / "constraints.txt"]
    run("Packing it", [*pip, "install", "--no-deps", *pure, *wanted], work)
    for path in (*HERE.glob("python/*.py"), *(WEB_TABLE / f"{n}.py" for n in FROM_THE_TABLE)):
        shutil.copy(path, site)
    (site / "locales").mkdir()


def run(doing: str, command: list[Any], folder: Path) -> None:
    print(f"{doing}...", flush=True)
    if code := subprocess.run(command, cwd=folder).returncode:
        sys.exit(f"{doing} failed, with exit code {code}.")


class Files(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, and a browser refuses a module of the wrong type.
    extensions_map: ClassVar = {
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        # A browser would otherwise keep parts of the build before.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the playground, and serve it.")
    parser.add_argument("--out", type=Path, default=HERE / "dist", help="the folder to build in")
    parser.add_argument("--port", type=int, default=8001, help="default: 8001; 0 takes any free")
    parser.add_argument("--no-serve", action="store_true", help="stop when it is built")
    args = parser.parse_args()
    if args.no_serve:
        build(args.out)
        print(f"Built in {args.out}")
        return
    try:
        server = ThreadingHTTPServer(("127.0.0.1", args.port), partial(Files, directory=args.out))
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot serve on port {args.port} ({error}): choose another with --port.")
    with server, suppress(KeyboardInterrupt):
        build(args.out)
        print(f"Open http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
