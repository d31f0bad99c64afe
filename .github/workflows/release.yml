name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/hookctl${{ matrix.suffix }}
      # musl targets are static already, and macOS allows no static system library.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: rustup target add "$TARGET"
      - name: Build the program and its wheel
        run: pipx run maturin build --release --locked --target "$TARGET" --out dist
      - name: Check that it finds a key
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          masked=$(echo "sk-$(printf %s {a..z})123456" | "$PROGRAM" scan --mask || true)
          test "$masked" = '****'
      - name: Pack it
        run: |
          mkdir "hookctl-$TARGET"
          cp "$PROGRAM" README.md CHANGELOG.md LICENSE-MIT LICENSE-APACHE "hookctl-$TARGET"
          tar czf "dist/hookctl-$TARGET.tar.gz" "hookctl-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
