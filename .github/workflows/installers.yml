name: Installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
    paths: [installers/**, pyproject.toml, .github/workflows/installers.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel, ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Build the Windows installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          pip install ".[forward]" -r installers/windows/requirements.txt
          python installers/windows/build.py

      - name: Build the .dmg
        if: runner.os == 'macOS'
        run: python installers/macos/build.py

      - name: Build the .deb, then install, run and remove it
        if: runner.os == 'Linux'
        run: |
          pip install uv
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends appstream desktop-file-utils
          python installers/linux/build.py
          sudo installers/linux/check.sh dist/*.deb

      - uses: actions/upload-artifact@v4
        with:
          name: traynotify-${{ runner.os }}-${{ runner.arch }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag names the version that was built
        run: ls "dist/traynotify-${TAG#v}-setup.exe"
      - name: Attach the installers to the tag's release
        run: |
          (cd dist && sha256sum traynotify* >SHA256SUMS)
          if gh release view "$TAG" >/dev/null 2>&1; then
            gh release upload "$TAG" dist/* --clobber
          else
            gh release create "$TAG" dist/* --verify-tag --generate-notes
          fi
