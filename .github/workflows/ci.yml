name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The tests mount a small disk, and Wine runs in a chroot.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt && rustup target add x86_64-pc-windows-gnu
      - run: .ci/run

  windows:
    runs-on: windows-latest
    env:
      # The runner has no GPU, so DX12 gives WARP. Shaders always go through FXC.
      WGPU_BACKEND: dx12
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: choco install ffmpeg --no-progress
      - run: cargo test --locked -- --include-ignored --skip long_trial --skip a_font_file

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [linux, windows]
    runs-on: ubuntu-latest
    # The .deb needs at least the C library that it was built with.
    container: rust:1.95-bookworm
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add x86_64-pc-windows-gnu && tools/need-packages gh
      - run: packaging/make-release
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
