"""The shipped workflows, and what a small run of each must give."""

import json
import re

import av
import pytest

from motion_guidance.harness.server import JobFailed
from support.small_models import ROOT, WORKFLOWS, read

PACK = "ComfyUI-Motion-Guidance"
AMOUNT, BOXES = "Motion Amount", "Syntax Attention Guidance"
# What each workflow is there to show: the words that each method must report.
GUIDED = {
    "wan21_quick_start": {AMOUNT: "gallops kicks crash"},
    "wan21_six_nodes": {"MotionCFG": "runs rises", BOXES: "dog runs kite rises"},
    "wan21_same_seed_ab": {AMOUNT: "leaps runs sprays"},
    "wan21_boxes": {BOXES: "dog runs cat sits bird flies"},
    "wan21_counting": {"MotionCFG": "Four"},
    "wan21_actions_in_order": {AMOUNT: "runs jumps", BOXES: "dog runs jumps sits"},
    "wan22_text_to_video": {AMOUNT: "speeds jumps lands scatter"},
    "wan22_image_to_video_4_steps": {AMOUNT: "waves spins jumps swirls drift"},
    "wan22_motion_sweep": {AMOUNT: "waves spins jumps swirls drift"},
    "wan22_drag_a_subject": {BOXES: "girl walks"},
    "cogvideox15_text_to_video": {"MotionCFG": "flaps rises drips sway"},
    "hunyuan_video15_text_to_video": {AMOUNT: "spins leaps swirls"},
    "ltx_video_text_to_video": {AMOUNT: "rides swerves splashes"},
    "ltx23_image_to_video": {AMOUNT: "skips waves swirls drift"},
    "minimax_h3_image_to_video": {AMOUNT: "skips waves drift"},
}
NAMES = sorted(path.stem for path in WORKFLOWS.glob("*.json"))
RELEASED = ROOT / "tests/workflows/released"
SIDE_BY_SIDE, SWEEP = "wan21_same_seed_ab", "wan22_motion_sweep"
A_MISSING_FILE = r"\w+: '[^']+\.safetensors' not in |image - Invalid image file"


def editor_file(name):
    return read(WORKFLOWS / f"{name}.json")


def api_file(name):
    return read(WORKFLOWS / "api" / f"{name}.json")


def documented_script(heading):
    page = (ROOT / "docs/workflows.md").read_text(encoding="utf-8")
    return re.search(rf"## {heading}\n.*?```python\n(.*?)```", page, re.DOTALL)[1]


def saved_frames(server, outputs):
    (file,) = [
        file
        for shown in outputs.values()
        for file in shown.get("images", [])
        if file["type"] == "output"
    ]
    with av.open(server.folder / "output" / file["subfolder"] / file["filename"]) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def problems_beside_missing_files(server, job):
    """What the server says of a job whose models it does not have."""
    with pytest.raises(JobFailed) as refusal:
        server.queue(job)
    nodes = json.loads(str(refusal.value))["node_errors"].values()
    errors = [error["details"] for node in nodes for error in node["errors"]]
    assert errors
    return [error for error in errors if not re.match(A_MISSING_FILE, error)]
