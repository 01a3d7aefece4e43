# Needs "GitHub Actions" chosen once as the source, under Pages in the repository's Settings.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  look:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      by_hand: ${{ steps.branch.outputs.by_hand }}
    steps:
      - uses: actions/checkout@v5
      # A site from `chess-gpt publish` may hold bots that were never committed, which a build here would drop.
      - id: branch
        name: Look for a site that was published by hand
        run: |
          branch=$(git ls-remote --heads origin refs/heads/gh-pages)
          if [ -n "$branch" ]; then
            echo "::notice::The site on gh-pages is left as it is. Delete that branch to publish on every push."
            echo "by_hand=true" >> "$GITHUB_OUTPUT"
          fi

  build:
    needs: look
    if: needs.look.outputs.by_hand != 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/configure-pages@v5 # fails early, with advice, if Pages is off
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install .
      # A checkout has no newest bundle, and each one in it was committed to be offered.
      - name: Build the site
        run: |
          models=()
          for manifest in models/*/manifest.json; do
            if [ -f "$manifest" ]; then models+=(--model "$(dirname "$manifest")"); fi
          done
          chess-gpt build "${models[@]}" --model default
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
