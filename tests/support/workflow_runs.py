"""The shipped workflows, and what a small run of each must give."""

import re

import av

from support.small_models import ROOT, SIZES, WORKFLOWS, read

PACK = "ComfyUI-Motion-Guidance"
# What each workflow is there to show: the words that each method must report.
GUIDED = {
    "wan21_quick_start": {"MotionCFG": "gallops, kicks, crash"},
    "wan21_six_nodes": {
        "MotionCFG": "runs, rises",
        "Syntax Attention Guidance": "dog, runs, kite, rises",
    },
    "wan21_same_seed_ab": {"MotionCFG": "leaps, runs, sprays"},
    "wan21_boxes": {"Syntax Attention Guidance": "dog, runs, cat, sits, bird, flies"},
    "wan21_counting": {"MotionCFG": "Four"},
    "wan22_text_to_video": {"MotionCFG": "speeds, jumps, lands, scatter"},
    "wan22_image_to_video_4_steps": {"MotionCFG": "waves, spins, jumps, swirls, drift"},
    "cogvideox15_text_to_video": {"MotionCFG": "flaps, rises, drips, sway"},
    "hunyuan_video15_text_to_video": {"MotionCFG": "spins, leaps, swirls"},
    "ltx_video_text_to_video": {"MotionCFG": "rides, swerves, splashes"},
}
NAMES = sorted(path.stem for path in WORKFLOWS.glob("*.json"))
WAN = [name for name in NAMES if name.startswith("wan")]
SIDE_BY_SIDE, COGVIDEOX = "wan21_same_seed_ab", "cogvideox15_text_to_video"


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


def check_guided_video(name, server, run):
    before = len(server.log())
    frames = saved_frames(server, run())
    log = server.log()[before:]

    padding = 4 if name == COGVIDEOX else 0
    assert len(frames) == SIZES["length"] - padding
    height, width, _ = frames[0].shape
    if name == SIDE_BY_SIDE:
        assert width >= 2 * SIZES["width"]
    else:
        assert (height, width) == (SIZES["height"], SIZES["width"])
    assert frames[-1].std() > 1, "a flat frame, as NaN gives"
    assert "lora key not loaded" not in log
    for method, words in GUIDED[name].items():
        assert re.search(rf"{method}: .*\b[1-9]\d* of \d+ steps guided.*: {words}\b", log), log
