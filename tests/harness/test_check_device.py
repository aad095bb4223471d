"""Every method on a simulated second device, by the command that users run on their GPU."""

import os
import subprocess
import sys

from motion_guidance.benchmarks.device.methods import TRIALS
from motion_guidance.harness.pinned_host import ROOT

RULES = """
import pytest, torch
from motion_guidance.harness.simulated_device import DEVICE
x = torch.ones(2, device=DEVICE)
assert (x + torch.tensor(1.0)).tolist() == [2, 2]
for stray in (lambda: x + torch.ones(2), lambda: torch.ones(2)[x.long()]):
    with pytest.raises(RuntimeError, match="one is on the CPU"):
        stray()
with pytest.raises(TypeError, match="float64"):
    x.double()
with pytest.raises(NotImplementedError, match="no solver"):
    torch.linalg.solve_ex(x.view(2, 1, 1), x.view(2, 1, 1))
"""


def test_the_simulated_device_refuses_what_a_gpu_refuses():
    subprocess.run([sys.executable, "-c", RULES], check=True, cwd=ROOT / "tests")


def test_every_method_runs_on_it_as_on_the_cpu_with_no_download(tmp_path):
    report = tmp_path / "report.md"
    command = [sys.executable, ROOT / "harness/check_device.py", "--simulated", "--small"]
    offline = {**os.environ, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "PYTHONPATH": ""}
    done = subprocess.run([*command, "--report", report], env=offline, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    text = report.read_text(encoding="utf-8")
    assert "- simulated, 24 GiB" in text
    for method in TRIALS:
        assert f"| Wan, {method} | off by" in text
        assert f"| Time of {method} | " in text
