"""Whether the pack's requirements are installed in ComfyUI's Python, and what to do if not."""

import sys
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from packaging.requirements import Requirement

FILE = Path(__file__).parents[1] / "requirements.txt"


def is_met(requirement: Requirement) -> bool:
    try:
        return requirement.specifier.contains(version(requirement.name), prereleases=True)
    except PackageNotFoundError:
        return False


@cache
def require_packages() -> None:
    """Only success is cached, so an install takes effect without a restart."""
    wanted = map(Requirement, FILE.read_text(encoding="utf-8").split())
    if missing := [str(requirement) for requirement in wanted if not is_met(requirement)]:
        raise ModuleNotFoundError(
            f"Motion Guidance needs {', '.join(missing)}, which ComfyUI's Python lacks. Run:\n"
            f'"{sys.executable}" -m pip install -r "{FILE}"\n'
            "In Windows portable, run this in the folder that holds python_embeded:\n"
            "python_embeded\\python.exe -m pip install -r "
            f'"ComfyUI\\custom_nodes\\{FILE.parent.name}\\requirements.txt"'
        )
