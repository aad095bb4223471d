"""What the box canvas asks."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, Len

from ....layout.checks import MAX_FRAMES, MAX_TRACKS, check_tracks
from ....layout.formats.text import as_data, is_blank, parse_layout, write_layout
from ....layout.matching import check_names
from ....layout.model import Box, Keyframe, Track
from ....layout.planner.plan import plan
from .fields import Answer, Prompt, Share

Side = Annotated[int, Interval(ge=1)]
Keyframes = Annotated[list[tuple[Share, Box | None]], Len(1, MAX_FRAMES)]


@dataclass
class DrawnTrack:
    name: str
    keyframes: Keyframes


def read_boxes(layout: str, width: Side, height: Side, prompt: Prompt | None = None) -> Answer:
    """An empty layout gives the plan. What the prompt has against a layout is a `problem`."""
    boxes = () if is_blank(layout) else parse_layout(layout, width, height)
    answer: Answer = {"planned": not boxes, "subjects": []}
    if prompt:
        try:
            reading = prompt.reading()
            actors = (s.noun.text for s in reading.subjects if s.kind == "actor")
            answer["subjects"] = list(dict.fromkeys(actors))[:MAX_TRACKS]
            boxes = boxes or plan(reading)
            check_names(boxes, [reading])
        except ValueError as error:
            answer["problem"] = str(error)
    return {**answer, "tracks": as_data(boxes)}


def write_boxes(tracks: list[DrawnTrack]) -> Answer:
    check_tracks(len(tracks))
    text = write_layout(
        tuple(Track(track.name, tuple(Keyframe(*k) for k in track.keyframes)) for track in tracks)
    )
    if tracks:
        parse_layout(text, 1, 1)  # What a run would refuse is not written.
    return {"layout": text}
