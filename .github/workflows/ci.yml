name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUST_VERSION: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The Windows build of Node.js, which the tests run under Wine, comes from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --profile default --target x86_64-pc-windows-gnu
          rustup default "$RUST_VERSION"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/trilight-dev
          key: linux-${{ env.RUST_VERSION }}-${{ hashFiles('Cargo.lock', 'package-lock.json') }}
      - run: .ci/run

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --profile default
          rustup default "$RUST_VERSION"
      - run: cargo test --locked --workspace --no-default-features --no-fail-fast
      - run: cargo build --locked
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings

  installed:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-2025
            build: scripts/package-windows
          - os: macos-15
            build: scripts/package-macos
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --profile minimal
          rustup default "$RUST_VERSION"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install --yes --no-progress nsis
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"
      - name: Build the package
        run: ${{ matrix.build }} >"$RUNNER_TEMP/package"
      - name: Install it, start the app, and check a healthy and a broken server
        run: scripts/try-package "$(tail -n 1 "$RUNNER_TEMP/package")"
