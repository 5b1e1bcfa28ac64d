"""The command line imports its commands by name. Only an app that uses it takes them in."""

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

hiddenimports = [*collect_submodules("trickrules.cli"), "readline"]
# For `--version`.
datas = copy_metadata("trickrules")
