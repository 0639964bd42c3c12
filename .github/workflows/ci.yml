name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run
      - run: release/check
      - uses: actions/upload-artifact@v4
        with:
          name: archive
          path: target/release/*.tar.gz
          retention-days: 7

  archive:
    needs: check
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: macos-latest, launcher: bin/pumphouse}
          - {os: windows-latest, launcher: bin/pumphouse.cmd}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          java-package: jre
      - uses: actions/download-artifact@v4
        with:
          name: archive
      - run: tar -x -z -f pumphouse-*.tar.gz --strip-components 1
      - run: ${{ matrix.launcher }} test examples
      - run: |
          ${{ matrix.launcher }} demo &
          curl --fail --retry 30 --retry-delay 2 --retry-connrefused http://127.0.0.1:4567/health
          ${{ matrix.launcher }} sql 'SELECT 1'
