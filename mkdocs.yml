site_name: plsreport
theme:
  name: material
  font: false
markdown_extensions:
  - tables
  - pymdownx.superfences
nav:
  - Start: index.md
  - Archiving evidence: evidence.md
  - Method: method.md
  - Input files: inputs.md
  - Checks: checks.md
  - The bundle: bundle.md
  - Custom templates: templates.md
  - The engine: engine.md
  - Benchmarks: benchmarks.md
