"""What a frozen app needs that no `import` statement shows."""

from PyInstaller.utils.hooks import collect_data_files

from trickrules._resources import GRAMMARS, RULESETS

# An editable install keeps these two folders outside the package.
datas = [(str(folder), f"trickrules/{folder.name}") for folder in (GRAMMARS, RULESETS)]
datas += collect_data_files("trickrules")

# Some functions are compiled to machine code from their source, which `inspect` must find.
module_collection_mode = "pyz+py"
