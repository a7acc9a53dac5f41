# A tag such as v0.2.0 publishes a binary for each system, and a container image.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  binary:
    strategy:
      matrix:
        include:
          # An older Linux, since a binary needs a C library at least as new as the one that it was built with.
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-arm64 }
          - { runner: macos-14, system: macos-arm64 }
          - { runner: windows-2022, system: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --profile dist --locked
      - run: deploy/package.sh "${{ matrix.system }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/archives/*.*
          if-no-files-found: error

  publish:
    needs: [check, binary]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- fatekeeper-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." fatekeeper-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

  image:
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - name: Build the image and try it
        run: |
          docker build --file deploy/Dockerfile --tag fatekeeper .
          docker run --rm fatekeeper roll 4d6kh3
      - name: Push it
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          for tag in "${GITHUB_REF_NAME#v}" latest; do
            docker tag fatekeeper "ghcr.io/${GITHUB_REPOSITORY,,}:$tag"
            docker push "ghcr.io/${GITHUB_REPOSITORY,,}:$tag"
          done
        env:
          TOKEN: ${{ github.token }}
