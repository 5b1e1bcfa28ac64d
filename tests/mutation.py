"""Random damage to a ruleset, for the tests of everything that reads one."""

import os
import re

TRIES = int(os.environ.get("MUTATIONS", "12"))
TOKEN = re.compile(r'"[^"\n]*"|\w+|[-+*/%|&<>=!.]+|\S')
SPARE = ["none", "{}", "0", "-1", "true", "deck", "dealer", "1..3", "9223372036854775807", "teams"]


def mutated(text, chooser):
    """Most changes swap a word for another of the same file, so that many get past the parser."""
    text = re.sub(r"#.*", "", text[: text.find("\nexample", text.find("\nexample") + 1)])
    for _ in range(chooser.choice([1, 1, 2, 3])):
        tokens, lines = list(TOKEN.finditer(text)), text.split("\n")
        victim, kind = chooser.choice(tokens), chooser.random()
        if kind < 0.8:
            alike = [t[0] for t in tokens if t[0][0].isalnum() == victim[0][0].isalnum()]
            other = chooser.choice(alike if kind < 0.6 else SPARE)
            text = text[: victim.start()] + other + text[victim.end() :]
        else:
            line = lines.pop(chooser.randrange(len(lines)))
            if kind < 0.9:
                lines.insert(chooser.randrange(len(lines)), line)
            text = "\n".join(lines)
    return text
