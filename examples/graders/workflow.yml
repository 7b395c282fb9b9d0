name: Dataset

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: OWNER/groundseal@COMMIT
        with:
          dataset: triage
          expect: ${{ vars.TRIAGE_HASH }}
