site_name: plsreport
theme:
  name: material
  font: false
markdown_extensions:
  - attr_list
  - tables
  - pymdownx.superfences
nav:
  - Start: index.md
  - Drafting a thesis: thesis.md
  - Calibrating spectra: spectra.md
  - Archiving evidence: evidence.md
  - Method: method.md
  - Input files: inputs.md
  - Checks: checks.md
  - The bundle: bundle.md
  - Custom templates: templates.md
  - The engine: engine.md
  - Benchmarks: benchmarks.md
