"""Check and time every method on this machine's GPU, and write one report to send us.

Run it with the Python that runs your ComfyUI and has this pack's requirements. It downloads
nothing: every model has random weights, and every prompt is a random embedding, so there is no
text encoder. ComfyUI is COMFYUI_PATH, or the one whose custom_nodes holds this pack, or the pinned
copy in .host/, which `make setup` unpacks. COMFYUI_FLAGS takes flags such as --use-sage-attention.
"""

import argparse
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).absolute().parent.parent


def from_pack(module: str) -> Any:
    """The checkout may have any name, so it is imported by its path, as ComfyUI does."""
    if "motion_guidance" not in sys.modules:
        spec: Any = importlib.util.spec_from_file_location("motion_guidance", ROOT / "__init__.py")
        sys.modules["motion_guidance"] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"motion_guidance.{module}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", action="store_true", help="on a stand-in for a GPU")
    parser.add_argument("--small", action="store_true", help="fewer checks, and a tiny Wan")
    parser.add_argument("--frames", type=int, default=33, help="of the clip that is timed")
    parser.add_argument("--report", type=Path, default=ROOT / "output/device-report.md")
    arguments = parser.parse_args()
    if not arguments.simulated:
        os.environ.setdefault("COMFYUI_FLAGS", "")
    if (ROOT.parent.parent / "comfy").is_dir():
        os.environ.setdefault("COMFYUI_PATH", str(ROOT.parent.parent))
    from_pack("harness.pinned_host").host_path(may_download=False)
    from_pack("harness.in_process").import_host()
    if arguments.simulated:
        from_pack("harness.simulated_device").give_to_host()
    write_report = from_pack("benchmarks.device.report").write_report
    passed = write_report(arguments.report, arguments.small, arguments.frames)
    print(f"\nThe report is {arguments.report}.")
    sys.exit(not passed)


if __name__ == "__main__":
    main()
