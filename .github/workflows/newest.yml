# CI uses pinned versions. This shows when another project's new release breaks ours, and blocks no merge.
name: Newest frameworks

on:
  schedule:
    - cron: '17 4 * * 1' # Mondays
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24 # The newest frameworks may no longer run on Node 20.
      - run: npm ci --no-audit --no-fund
      - run: npm run test:newest -- --ci
