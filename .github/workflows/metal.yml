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
      - name: Compile every test shader with it
        run: cargo test --locked -p shaderx-tests --test metal apple
      # The example needs a Metal 3 GPU, which a hosted runner may lack, so it is built but not run.
      - name: Build the Metal example
        run: |
          cargo clippy --locked -p metal-host -- -D warnings
          cargo build --locked -p metal-host
