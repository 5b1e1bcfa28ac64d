site_name: trickrules
site_description: Trick-taking card games that run from a rules file

theme:
  name: material
  font: false
  icon:
    logo: material/cards-playing
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - navigation.indexes
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      toggle: { icon: material/weather-sunny, name: Switch to light }

extra_css: [style.css]

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc: { permalink: true }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets: { check_paths: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [tools/fence_examples.py]
            heading_level: 3
            inherited_members: true
            members_order: source
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_heading: true
            show_root_full_path: false
            show_signature_annotations: true
            show_source: false
            filters: ["!^_", "^__getitem__$"]

validation:
  anchors: warn
  omitted_files: warn

nav:
  - Home: index.md
  - Tutorials:
      - Put a game in your program: tutorials/program.md
      - Write a variant, then a game: tutorials/author.md
      - Prove your rules: tutorials/prove.md
  - Guides:
      - Playing in a terminal: playing.md
      - Words and languages: words.md
      - Editors and the formatter: editors.md
      - The playground: playground.md
      - Bots and sampling: bots.md
      - Simulation: simulation.md
      - The test kit: testing.md
      - Reinforcement learning: pettingzoo.md
      - The web table: web-table.md
      - Embedding: embedding.md
  - The language:
      - Overview: language.md
      - Recipes: recipes.md
      - Cards and ranking: language/cards.md
      - Rounds and matches: language/rounds.md
      - Moves: language/moves.md
      - Tricks: language/tricks.md
      - Values: language/values.md
      - Variants and parts: language/variants.md
      - Examples and invariants: language/examples.md
      - Index: language/keywords.md
  - Reference:
      - Diagnostics: diagnostics.md
      - Python: python.md
      - The command line: cli.md
      - Saves, views and compatibility: formats.md
  - Games:
      - games/index.md
      - Agram: games/agram.md
      - Agurk: games/agurk.md
      - Barbu: games/barbu.md
      - Belote: games/belote.md
      - Bourré: games/bourre.md
      - Bridge: games/bridge.md
      - Briscola: games/briscola.md
      - Cancellation Hearts: games/cancellation_hearts.md
      - Cucumber: games/cucumber.md
      - Cucumber Sets: games/cucumber_sets.md
      - Doppelkopf: games/doppelkopf.md
      - Ecarte: games/ecarte.md
      - Euchre: games/euchre.md
      - Five Hundred: games/five_hundred.md
      - Getaway: games/getaway.md
      - Guiñote: games/guinote.md
      - Gurka: games/gurka.md
      - Hearts: games/hearts.md
      - Jass: games/jass.md
      - Julepe: games/julepe.md
      - Klaverjas: games/klaverjas.md
      - Oh Hell: games/oh_hell.md
      - Pinochle: games/pinochle.md
      - Pitch: games/pitch.md
      - Pocha: games/pocha.md
      - Scarto: games/scarto.md
      - Schnapsen: games/schnapsen.md
      - Sheepshead: games/sheepshead.md
      - Skat: games/skat.md
      - Spades: games/spades.md
      - Sueca: games/sueca.md
      - Tarot: games/tarot.md
      - Toepen: games/toepen.md
      - Tressette: games/tressette.md
      - Truco: games/truco.md
      - Tute: games/tute.md
      - Whist: games/whist.md
      - Rule sheets:
          - Cucumber: rules/cucumber.md
          - Cucumber (español): rules/cucumber.es.md
          - Julepe: rules/julepe.md
          - Julepe (español): rules/julepe.es.md
  - How it works:
      - Architecture: architecture.md
      - Performance: performance.md
      - Verification: verification.md
