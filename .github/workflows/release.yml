# A tag such as v0.2.0 builds every package, and drafts a release with their checksums. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST_VERSION: "1.95"

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  # Linux packages need the C library of the system that built them, so that is the oldest one.
  cli:
    needs: version
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      MATURIN: maturin
      # The Windows program then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default "$RUST_VERSION"
      - run: python3 -m pip install maturin==1.17.1
      - run: scripts/package-cli
      - name: The wheel's program starts
        run: |
          python3 -m pip install --no-index target/release/bundle/cli/*.whl
          trilight --version
      - name: Keep one copy of the npm launcher
        if: matrix.os != 'ubuntu-22.04'
        run: rm target/release/bundle/cli/trilight-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: cli-${{ matrix.os }}
          path: target/release/bundle/cli/*
          if-no-files-found: error

  desktop:
    needs: version
    strategy:
      matrix:
        include:
          - name: deb
            os: ubuntu-22.04
            build: scripts/package-deb
            path: target/release/bundle/*.deb
          - name: windows
            os: ubuntu-24.04
            build: rustup target add x86_64-pc-windows-gnu && scripts/package-windows
            path: target/x86_64-pc-windows-gnu/release/bundle/*-setup.exe
          - name: macos
            os: macos-15
            build: scripts/package-macos
            path: target/release/bundle/dmg/*.dmg
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.name == 'windows'
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: rustup default "$RUST_VERSION"
      - run: ${{ matrix.build }}
      - uses: actions/upload-artifact@v4
        with:
          name: desktop-${{ matrix.name }}
          path: ${{ matrix.path }}
          if-no-files-found: error

  draft:
    needs: [cli, desktop]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - name: Write the checksums
        working-directory: packages
        run: sha256sum -- * >../SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes packages/* SHA256SUMS
