"""What a test needs that a developer's machine may lack."""

import os
import shutil
import subprocess
from importlib.util import find_spec

import pytest

OLDEST_NODE = 20
"""vsce needs it. `.ci/run` installs Node if it finds none so new."""


def unavailable(reason):
    """A skip on a developer's machine, but a failure in CI."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def need(*modules):
    for module in modules:
        if find_spec(module) is None:
            unavailable(f"{module} is not installed")


def need_node():
    """The paths of `node` and `npm`."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        unavailable("Node and npm are not installed")
    version = subprocess.check_output([node, "--version"], text=True).strip()
    if int(version.lstrip("v").split(".")[0]) < OLDEST_NODE:
        unavailable(f"Node is {version}, and {OLDEST_NODE} is needed")
    return node, npm
