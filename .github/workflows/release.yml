# Builds the binaries and the page for a tag like v0.2.0, and drafts a release with them. Run by hand, it only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          # With musl, so that it runs on any Linux.
          - { system: ubuntu-latest, target: x86_64-unknown-linux-musl }
          # With its C runtime, which a fresh Windows lacks.
          - { system: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-latest, target: x86_64-apple-darwin, is_foreign: true }
    runs-on: ${{ matrix.system }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      # The built-in games and the page are embedded as they are checked out.
      - name: Keep line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo +stable install --locked --path crates/cli --target "$TARGET" --root built
      - name: Play a game
        if: ${{ !matrix.is_foreign }}
        run: |
          built/bin/houserules check chess --deny-warnings
          built/bin/houserules play backgammon --players random --seed 1 --plain </dev/null
      - name: Pack
        run: |
          mkdir dist
          cp README.md LICENSE-MIT LICENSE-APACHE built/bin
          cd built/bin
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../../dist/houserules-$TARGET.zip" ./*
          else
            tar -czf "../../dist/houserules-$TARGET.tar.gz" ./*
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  page:
    runs-on: ubuntu-latest
    env:
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          scripts/build-page
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: target/page/houserules.html
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [binary, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        working-directory: dist
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./* ../SHA256SUMS
