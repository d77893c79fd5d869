# Runs the checks on every change. On a tag such as v0.2.0 it also builds a release, and publishes the page.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    # The scripts install Debian's browsers.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - uses: mamba-org/setup-micromamba@v2
      - run: apt-get update && apt-get install --yes python3-venv
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - if: github.ref_type == 'tag'
        run: .ci/release crate page
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with: { name: part-portable, path: target/dist }

  programs:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.13" }
      - uses: dtolnay/rust-toolchain@stable
      - run: .ci/release programs
      # Each system makes an sdist, and one is enough.
      - if: matrix.system != 'ubuntu-24.04'
        run: rm "target/dist/lifeplane-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v4
        with: { name: "part-${{ matrix.system }}", path: target/dist }

  release:
    needs: [check, programs]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
      pages: write
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: part-*, merge-multiple: true, path: target/dist }
      - run: .ci/release checksums
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
      - run: install -D target/dist/lifeplane.html target/pages/index.html
      - uses: actions/upload-pages-artifact@v3
        with: { path: target/pages }
      - uses: actions/deploy-pages@v4
