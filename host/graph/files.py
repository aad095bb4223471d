"""The pictures that Load Image reads."""

from functools import lru_cache
from os.path import normpath
from pathlib import Path

from PIL import Image, ImageOps

from ...layout.framing import File, Picture
from ...layout.model import Size
from ...media.box_preview import BACKDROP_SIDE
from ..compat import host


def loaded_picture(name: str) -> Picture | None:
    """`name` is as in Load Image's widget. Files outside the host's folders are not opened."""
    name, folder = host.annotated_filepath(name)
    root = normpath(folder or host.get_input_directory())
    path = Path(normpath(Path(root, name)))
    if not path.is_relative_to(root):
        return None
    file = File(path, path.stat().st_mtime_ns)
    return Picture(_read(file)[0], file)


def thumbnail(file: File) -> Image.Image:
    """Shared between callers, so not to be drawn on."""
    return _read(file)[1]


@lru_cache(maxsize=8)
def _read(file: File) -> tuple[Size, Image.Image]:
    """Upright and without alpha, as the host loads it. The mask editor paints into the alpha."""
    with Image.open(file.path) as opened:
        picture = ImageOps.exif_transpose(opened).convert("RGB")
    size = picture.size
    picture.thumbnail((BACKDROP_SIDE, BACKDROP_SIDE))
    return size, picture
