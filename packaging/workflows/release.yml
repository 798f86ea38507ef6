# Builds binaries and wheels for a version tag, and attaches them to a draft release.
# To enable it, copy this file to .github/workflows/.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # On Linux, this builds in a manylinux container, so that the binary runs with glibc 2.28.
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: packaging/wheel
          rust-toolchain: stable
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --locked --strip --out ../../dist
      - name: Test and archive the wheel's binary
        shell: bash
        env:
          TARGET: ${{ matrix.target }}
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mkdir archive
          cp wheel/*.data/scripts/envdiff* README.md LICENSE-* archive
          chmod +x archive/envdiff*
          archive/envdiff fixtures/pairs/pip-sitegen/{good,bad}.log --fail-on never
          tar --create --gzip --file "dist/envdiff-$GITHUB_REF_NAME-$TARGET.tar.gz" --directory archive .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Create a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
