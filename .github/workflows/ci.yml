name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: node:20-bookworm
      # The packet tests make network namespaces.
      options: --privileged
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: release
          if-no-files-found: error
