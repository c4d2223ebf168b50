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
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target x86_64-pc-windows-gnu && rustup default 1.95
      - run: packaging/make-release
      - run: gh release create "$GITHUB_REF_NAME" dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
