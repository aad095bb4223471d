# ComfyUI changes weekly, and the pinned copies that `make test` uses do not. This says when it
# has changed something that the pack relies on.
name: ComfyUI master

on:
  schedule:
    - cron: "17 4 * * 1,4"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      COMFYUI_PATH: ${{ github.workspace }}/ComfyUI
      # Torch without CUDA, whose libraries would fill the runner's disk.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
        with:
          path: pack
      - uses: actions/checkout@v4
        with:
          repository: Comfy-Org/ComfyUI
          ref: master
          path: ComfyUI
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Run the suite
        working-directory: pack
        run: make test-host
