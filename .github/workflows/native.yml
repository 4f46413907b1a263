# Builds and tests the library on macOS and Windows, then packs one set of jars for all platforms.
name: native
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-15, shell: bash }
          - { os: macos-15-intel, shell: bash }
          - { os: windows-2025, shell: "msys2 {0}" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 25 }
      - if: runner.os == 'macOS'
        run: |
          brew install libomp
          echo "CMAKE_PREFIX_PATH=$(brew --prefix libomp)" >>"$GITHUB_ENV"
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          path-type: inherit
          pacboy: gcc:p cmake:p ninja:p
      - run: toolchain/build-native java/core/target
      - run: mvn -B -ntp -pl java/core -Dexec.skip verify
      - uses: actions/upload-artifact@v4
        with:
          name: native-${{ matrix.os }}
          path: java/core/target/native-resources

  jars:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 25 }
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          pattern: native-*
          merge-multiple: true
          path: java/core/target/native-resources
      - run: mvn -B -ntp -Prelease -Dmaven.test.skip package
      - uses: actions/upload-artifact@v4
        with:
          name: jars
          path: java/*/target/*.jar
