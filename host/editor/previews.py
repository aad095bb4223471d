"""Pictures that a node shows in the editor."""

from pathlib import Path
from typing import Any
from uuid import uuid4

from PIL import Image

from ..compat import host

FPS = 16


def save_temporary(picture: Image.Image, **options: Any) -> dict[str, str]:
    """A WebP among the host's temporary files, named as its editor expects."""
    path = Path(host.get_temp_directory()) / f"motion_guidance_{uuid4().hex}.webp"
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, method=0, **options)
    return {"filename": path.name, "subfolder": "", "type": "temp"}


def show(frames: list[Image.Image], fps: int = FPS) -> dict[str, object]:
    file = save_temporary(
        frames[0], save_all=True, append_images=frames[1:], duration=1000 // fps, lossless=True
    )
    return {"images": [file], "animated": [True]}
