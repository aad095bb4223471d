"""What the usual resizing nodes do to a picture's geometry, without touching its pixels."""

from collections.abc import Callable, Mapping
from math import sqrt
from typing import Any

from ...layout.framing import Picture
from ...layout.model import Box, Size

Settings = Mapping[str, Any]
MEGAPIXEL = 1024 * 1024
ANCHORS = {"top": (0.5, 0.0), "bottom": (0.5, 1.0), "left": (0.0, 0.5), "right": (1.0, 0.5)}


def _scaled(picture: Picture, factor: float, step: int = 1) -> Picture:
    width, height = (round(side * factor / step) * step for side in picture.size)
    return picture.resized((width, height))


def _to_pixels(picture: Picture, pixels: float, step: int = 1) -> Picture:
    return _scaled(picture, sqrt(pixels / (picture.size[0] * picture.size[1])), step)


def _to_size(picture: Picture, width: int, height: int, crop: str = "disabled") -> Picture:
    """A side of 0 follows the other."""
    if not (width and height):
        return _scaled(picture, width / picture.size[0] or height / picture.size[1] or 1)
    return (picture.cropped if crop == "center" else picture.resized)((width, height))


def _region(picture: Picture, x: int, y: int, width: int, height: int) -> Picture:
    across, down = picture.size
    window = Box(x / across, y / down, width / across, height / down)
    return picture.resized((width, height), window)


def _cut(picture: Picture, region: Settings) -> Picture:
    across, down = picture.size
    x, y = min(region["x"], across - 1), min(region["y"], down - 1)
    return _region(picture, x, y, min(region["width"], across - x), min(region["height"], down - y))


def _padded(picture: Picture, s: Settings) -> Picture:
    width, height = picture.size
    size = width + s["left"] + s["right"], height + s["top"] + s["bottom"]
    return _region(picture, -s["left"], -s["top"], *size)


def _rounded_down(size: Size, step: int) -> Size:
    return size[0] - size[0] % max(step, 1), size[1] - size[1] % max(step, 1)


def _by_type(picture: Picture, settings: Settings) -> Picture | None:
    s = settings["resize_type"]
    match s["resize_type"]:
        case "scale dimensions" | "scale width" | "scale height":
            return _to_size(picture, s.get("width", 0), s.get("height", 0), s.get("crop", ""))
        case "scale by multiplier":
            return _scaled(picture, s["multiplier"])
        case "scale longer dimension":
            return _scaled(picture, s["longer_size"] / max(picture.size))
        case "scale shorter dimension":
            return _scaled(picture, s["shorter_size"] / min(picture.size))
        case "scale total pixels":
            return _to_pixels(picture, s["megapixels"] * MEGAPIXEL)
        case "scale to multiple":
            return picture.cropped(_rounded_down(picture.size, s["multiple"]))
        case "match size":
            width, height = s["match"].size
            return _to_size(picture, width, height, s["crop"])
    return None


def _as_kjnodes(picture: Picture, s: Settings) -> Picture | None:
    (across, down), mode = picture.size, s["keep_proportion"]
    size = s["width"] or across, s["height"] or down
    if mode == "resize":
        factors = filter(None, (s["width"] / across, s["height"] / down))
        size = _scaled(picture, min(factors, default=1)).size
    elif mode == "total_pixels":
        size = _to_pixels(picture, s["width"] * s["height"]).size
    elif mode not in ("stretch", "crop"):
        return None
    size = _rounded_down(size, s["divisible_by"])
    if mode == "crop":
        return picture.cropped(size, ANCHORS.get(s["crop_position"], (0.5, 0.5)))
    return picture.resized(size)


RESIZES: dict[str, Callable[[Picture, Settings], Picture | None]] = {
    "ImageScale": lambda p, s: _to_size(p, s["width"], s["height"], s["crop"]),
    "ImageScaleBy": lambda p, s: _scaled(p, s["scale_by"]),
    "ImageScaleToTotalPixels": lambda p, s: _to_pixels(
        p, s["megapixels"] * MEGAPIXEL, s.get("resolution_steps", 1)
    ),
    "ImageScaleToMaxDimension": lambda p, s: _scaled(p, s["largest_size"] / max(p.size)),
    "ResizeImagesByLongerEdge": lambda p, s: _scaled(p, s["longer_edge"] / max(p.size)),
    "ResizeImagesByShorterEdge": lambda p, s: _scaled(p, s["shorter_edge"] / min(p.size)),
    "ResizeImageMaskNode": _by_type,
    "ImageResizeKJv2": _as_kjnodes,
    "ImageCrop": _cut,
    "ImageCropV2": lambda p, s: _cut(p, s["crop_region"]),
    "ImagePadForOutpaint": _padded,
    "LTXVPreprocess": lambda p, _: p,
}
"""By node type. Each gets the node's picture and its other inputs."""
