name: Metal

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Install glslc and the SPIR-V tools
        run: brew install shaderc spirv-tools
      - name: Show Apple's compiler
        run: xcrun -sdk macosx metal --version
      - name: Compile every test shader with it, for macOS and for iOS
        run: cargo test --locked -p shaderx-tests --test metal apple
      - name: Make pipelines from those libraries
        run: cargo run --locked -p metal-pipelines -- target/tmp/libraries
      # The example needs a Metal 3 GPU, which a hosted runner may lack, so it is built but not run.
      - name: Build the Metal example with its libraries, for macOS and for iOS
        run: |
          rustup target add aarch64-apple-ios
          cargo build --locked -p metal-host
          cargo build --locked -p metal-host --target aarch64-apple-ios
