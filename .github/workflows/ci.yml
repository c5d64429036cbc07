name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, since Ubuntu's Chromium is a snap, which the tests cannot drive.
    container: node:20-bookworm
    timeout-minutes: 30
    env:
      HF_HOME: /tmp/huggingface
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /tmp/huggingface
          key: models-${{ hashFiles('test/fixtures/real-models.json') }}
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      # The tests that are left out need Linux's signals, files or programs.
      - run: npm test -- src/ test/reference test/families test/platforms test/stored-run
      - run: npm start
      - name: Stop a run, resume it and export it
        shell: bash
        run: |
          node dist/cli/main.js score examples/articles.jsonl --out scored --limit 2
          node dist/cli/main.js score examples/articles.jsonl --out scored --csv
