"""The examples of docs/tensor-module.md, run as they stand on the page."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module

import pytest
import torch

from motion_guidance.harness.pinned_host import ROOT
from support.wan_runs import (
    SEED,
    distance,
    ksample,
    marked,
    motion_cfg,
    plain,
    rows_of,
    sigmas_of,
    start_noise,
    velocity,
    wan,
)

PAGE = (ROOT / "docs/tensor-module.md").read_text(encoding="utf-8")
EXAMPLES = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
# A velocity that is the text itself, so the result is the steps' guided texts, summed.
TOY_RUNS = """
import importlib.util, json
from motion_guidance.guidance.maps import word_attention

torch.manual_seed(0)
ones, levels = torch.ones(1, 3, 4096), [1 - step / 20 for step in range(21)]
rows = -sample(lambda x, level, text: text, 0 * ones, levels, ones, 0 * ones, [1])[0]

keys = torch.randn(1, 3, 8)
def maps_of(x):
    return word_attention(x, keys, 2, torch.zeros(3), torch.eye(3)).view(1, 3, 2, 4, 4)

x = torch.randn(1, 2 * 4 * 4, 8)
for _ in range(30):
    x = towards_box(maps_of, x, 1, torch.tensor([[0, 0, 0.5, 1], [0.5, 0, 0.5, 1]]))
maps = maps_of(x)[0, 1]
print(json.dumps({
    "finds_host": bool(importlib.util.find_spec("comfy")),
    "means": rows.mean(-1).tolist(),
    "spreads": rows.std(-1).tolist(),
    "on_the_left": (maps[..., :2].sum((1, 2)) / maps.sum((1, 2))).tolist(),
}))
"""


def test_the_examples_run_without_comfyui(tmp_path):
    (tmp_path / "motion_guidance").symlink_to(ROOT)
    command = [sys.executable, "-c", EXAMPLES + TOY_RUNS]
    output = subprocess.check_output(command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": ""})
    found = json.loads(output)
    assert not found["finds_host"]
    # Two steps of 0.05 lack the negative, and add ω σ_c of fresh noise to the verb's row alone.
    assert found["means"] == pytest.approx([0.1 + 0.9 * 5] * 3, abs=0.005)
    assert found["spreads"] == pytest.approx([0, 0.05 * 6 * 0.1 * 2**0.5, 0], abs=0.002)
    first, second = found["on_the_left"]
    assert first > 0.7 and second < 0.3


def test_the_loop_equals_the_node(clip):
    page = {}
    exec(EXAMPLES, page)
    model, positive, negative = wan(), marked(clip), plain(clip)
    by_node, stock = (
        ksample(patched, positive, negative, steps=12, cfg=5.0)
        for patched in (motion_cfg(model, 0.1, 6.0, 0.1), model)
    )
    by_loop = page["sample"](
        lambda x, level, text: velocity(model, x, torch.tensor(level), text),
        start_noise(),
        sigmas_of(model, 12).tolist(),
        positive[0][0],
        negative[0][0],
        rows_of(clip, "runs") + rows_of(clip, "jumps"),
        seed=SEED,
    )
    by_loop = model.model.process_latent_out(by_loop)
    assert distance(by_loop, by_node) < 1e-5
    assert distance(stock, by_node) > 1e-3


def test_the_table_names_real_functions():
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \|", PAGE, re.MULTILINE)
    assert rows
    for module, names in rows:
        members = vars(import_module(f"motion_guidance.guidance.{module}"))
        assert set(re.findall(r"\w+", names)) <= members.keys()
