# The suite has so far been run on Linux only. The other two systems are untried.
name: Tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.14", "3.15"]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: test
          create-args: -c conda-forge python=${{ matrix.python }} pip pandoc
      - run: pip install -e ".[dev]"
      # Tests that need Chromium, LibreOffice or XeLaTeX skip here. .ci/run installs those, and skips none.
      - run: CI= pytest
