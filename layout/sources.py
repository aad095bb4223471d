"""Layouts from what other nodes give: masks, detections, point tracks and splines."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..prompt.literals import read_literal
from ..prompt.word_forms import forms
from .checks import (
    MAX_SIZE,
    box_of,
    check_characters,
    check_frames,
    check_tracks,
    check_visible,
    clean_name,
    from_pixels,
)
from .model import Box, Layout, Size
from .thinning import thinned, track_of

Path = Sequence[Box | None]
Extent = tuple[float, float]
"""A width and a height in fractions of the canvas."""


def _layout(name: str, paths: Sequence[Path], canvas: Size, fill_gaps: bool = False) -> Layout:
    """From one pixel box a frame for each of the subject's instances."""
    name = clean_name(name)
    names = [f"{name} {n}" for n in range(1, len(paths) + 1)] if len(paths) > 1 else [name]
    tracks = tuple(track_of(*named, fill_gaps) for named in zip(names, paths, strict=True))
    layout = from_pixels(tracks, *canvas)
    for track in layout:
        check_visible(track)
    return tuple(replace(thinned(track), canvas=canvas) for track in layout)


def from_masks(masks: Tensor, name: str, fill_gaps: bool) -> Layout:
    """The box round all that is above 0.5 in each frame, and the shape in the first."""
    height, width = masks.shape[-2:]
    masks = masks.reshape(-1, height, width)
    check_frames(len(masks))
    columns, rows = ((masks.amax(axis) > 0.5).cpu().numpy() for axis in (1, 2))
    if not columns.any() or bool(masks.amin() > 0.5):
        raise ValueError(
            f"The mask for {name!r} is {'full' if columns.any() else 'empty'} in every frame, so "
            "it shows no place. Connect a mask in which the subject is white and the rest black."
        )
    path = [
        Box(int(x[0]), int(y[0]), int(x[-1] - x[0]) + 1, int(y[-1] - y[0]) + 1) if len(x) else None
        for x, y in zip(map(np.flatnonzero, columns), map(np.flatnonzero, rows), strict=True)
    ]
    (track,) = _layout(name, [path], (width, height), fill_gaps)
    frame, first = next((frame, box) for frame, box in enumerate(path) if box)
    x, y, across, down = map(int, first)
    return (replace(track, mask=masks[frame, y : y + down, x : x + across].cpu() > 0.5),)


def from_detections(value: Any, name: str, canvas: Size, count: int, fill_gaps: bool) -> Layout:
    """From a BOUNDING_BOX: one box, one frame's boxes, or a list of frames. 0 counts as all."""
    frames: list[Any] = [value] if isinstance(value, dict) else list(value)
    if all(isinstance(item, dict) for item in frames):
        frames = [frames]
    check_frames(len(frames))
    if not all(isinstance(f, list) and all(isinstance(d, dict) for d in f) for f in frames):
        raise ValueError(
            "A BOUNDING_BOX holds x, y, width and height by name, alone or in a list for each "
            f"frame, not {value!r:.80}. Connect a detector or a Bounding Box node."
        )
    frames = _of_class(frames, name)
    check_tracks(max(map(len, frames)))
    linked = _link([[(box, d.get("score", 1)) for d in f if (box := box_of(d))] for f in frames])
    if not linked:
        raise ValueError(
            f"No frame has a box for {name!r}. Lower the detector's threshold, or draw a box."
        )
    return _layout(name, linked[: count or None], canvas, fill_gaps)


def _of_class(frames: list[list[dict[str, Any]]], name: str) -> list[list[dict[str, Any]]]:
    """If the detector found several kinds of thing, the kind that the name says."""
    labels = {found.get("label") or "" for frame in frames for found in frame}
    if len(labels) < 2:
        return frames
    said = {form for word in name.split() for form in forms(word)}
    wanted = {label for label in labels if forms(label.rpartition(" ")[2]) & said}
    if not wanted:
        raise ValueError(
            f"The detector found {', '.join(sorted(labels))}, and none of them is {name!r}. Set "
            "the detector to the one class that is this subject."
        )
    return [[found for found in frame if found.get("label") in wanted] for frame in frames]


def _link(frames: list[list[tuple[Box, float]]]) -> list[Path]:
    """Paths through scored boxes, surest first. Detectors keep no identity from frame to frame."""
    from scipy.optimize import linear_sum_assignment

    most = max(map(len, frames))
    paths: list[list[Box | None]] = [[None] * len(frames) for _ in range(most)]
    last, velocity, scores = np.zeros((most, 4)), np.zeros((most, 4)), np.zeros(most)
    started = 0
    for at, frame in enumerate(frames):
        corners = np.array([(x, y, x + w, y + h) for (x, y, w, h), _ in frame]).reshape(-1, 4)
        # Expecting each to keep its speed keeps two subjects apart where they cross.
        distance = np.square((last + velocity)[None, :started] - corners[:, None]).sum(-1)
        owners = dict(zip(*linear_sum_assignment(distance), strict=True))
        velocity[:] = 0
        for index, (box, score) in enumerate(frame):
            if (owner := owners.get(index)) is None:
                owner, started = started, started + 1
            elif paths[owner][at - 1]:
                velocity[owner] = corners[index] - last[owner]
            paths[owner][at], last[owner] = box, corners[index]
            scores[owner] += score
    return [paths[index] for index in np.argsort(-scores, kind="stable")]


def from_tracks(
    tracks: dict[str, Tensor], name: str, canvas: Size, size: Extent, separate: bool
) -> Layout:
    """From the host's TRACKS: a box round each point, or one round all that are visible."""
    points = tracks["track_path"].cpu().double()
    length, count, _ = points.shape
    check_frames(length)
    visible = tracks.get("track_visibility", torch.ones(1, 1)).cpu().bool()
    if not (length and count) or visible.shape[1] not in (1, count):
        raise ValueError(
            f"The tracks have {count} points in {length} frames, and visibility for "
            f"{visible.shape[1]}. Give each source of tracks its own Boxes From Tracks node."
        )
    frames = torch.linspace(0, len(visible) - 1, length).round().long()
    visible = visible[frames] & points.isfinite().all(-1)
    check_tracks(count if separate else 1)
    groups = zip(*(t.split(1 if separate else count, 1) for t in (points, visible)), strict=True)
    return _layout(name, [_around(xy, seen, canvas, size) for xy, seen in groups], canvas)


def _around(points: Tensor, visible: Tensor, canvas: Size, size: Extent) -> Path:
    """For points [frame, point, xy], the box of at least `size` that holds the visible ones."""
    hidden = ~visible[..., None]
    low = points.masked_fill(hidden, torch.inf).amin(1)
    high = points.masked_fill(hidden, -torch.inf).amax(1)
    sides = (high - low).maximum(points.new_tensor(size) * points.new_tensor(canvas))
    boxes = torch.cat([(low + high - sides) / 2, sides], dim=1).tolist()
    shown = visible.any(1).tolist()
    return [Box(*box) if seen else None for box, seen in zip(boxes, shown, strict=True)]


def from_splines(text: str | Sequence[str], name: str, canvas: Size, size: Extent) -> Layout:
    """From JSON points: one spline, a list of splines, or a list of such texts."""
    texts = [text] if isinstance(text, str) else text
    check_characters(sum(map(len, texts)))
    splines = [spline for part in texts for spline in _splines(part)]
    check_tracks(len(splines))
    if not splines or all(spline.abs().max() <= MAX_SIZE for spline in splines):
        raise ValueError(
            "The spline has no points in pixels. Connect the Spline Editor's coord_str output: "
            "its normalized_str flips both axes."
        )
    paths = [_around(s[:, None], torch.ones(len(s), 1).bool(), canvas, size) for s in splines]
    return _layout(name, paths, canvas)


def _splines(text: str) -> list[Tensor]:
    cure = 'Give a list of points, such as [{"x": 100, "y": 250}, {"x": 400, "y": 250}].'
    text = text.strip("\ufeff \t\r\n")
    if not text.startswith("["):
        raise ValueError(f"The spline {text[:40]!r} is not a list. {cure}")
    value, end = read_literal(text, 0)
    if end < len(text):
        raise ValueError(f"{text[end:].strip()[:40]!r} follows the spline's list. {cure}")
    splines = []
    for spline in filter(None, value if all(isinstance(v, list) for v in value) else [value]):
        check_frames(len(spline))
        pairs = [[p.get("x"), p.get("y")] if isinstance(p, dict) else [p] for p in spline]
        for point, pair in zip(spline, pairs, strict=True):
            if len(pair) != 2 or not all(isinstance(number, float) for number in pair):
                raise ValueError(f"{point!r:.60} in the spline has no x and y. {cure}")
        splines.append(torch.tensor(pairs, dtype=torch.float64))
    return splines
