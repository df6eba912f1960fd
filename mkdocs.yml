site_name: plsreport
use_directory_urls: false
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}
markdown_extensions:
  - attr_list
  - tables
  - pymdownx.superfences
plugins:
  - search:
      separator: '[\s\u200b\-,:;()（）、，。：；]+'
      pipeline: [stemmer]
extra_css: [manual.css]
validation:
  anchors: warn
nav:
  - Start: index.md
  - Guides:
      - The local page: page.md
      - Drafting a thesis: thesis.md
      - Calibrating spectra: spectra.md
      - Publishing a site: site.md
      - Archiving evidence: evidence.md
      - Gallery: gallery.md
  - The results:
      - Reading the results: results.md
      - Checks: checks.md
      - Method: method.md
      - Why do my numbers differ?: differences.md
  - Reference:
      - Options: reference/options.md
      - Commands: reference/commands.md
      - Python: reference/python.md
      - Sheets and figures: reference/sheets.md
      - Formulas: reference/formulas.md
      - Input files and limits: inputs.md
      - The bundle: bundle.md
      - Custom templates: templates.md
      - The engine: engine.md
      - Benchmarks: benchmarks.md
      - Architecture: architecture.md
  - 中文:
      - 快速上手: zh/index.md
      - 撰写论文: zh/thesis.md
