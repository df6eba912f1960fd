site_name: plsreport
theme:
  name: material
  font: false
markdown_extensions:
  - tables
  - pymdownx.superfences
nav:
  - Start: index.md
  - Method: method.md
  - Input files: inputs.md
  - The bundle: bundle.md
  - Benchmarks: benchmarks.md
