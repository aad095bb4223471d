"""What the editor's widgets ask. Each takes a node's inputs and answers as a run would."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, Len

from ...guidance.phases import phases
from ...guidance.schedule import Anchor
from ...layout.checks import MAX_FRAMES, MAX_TRACKS, check_tracks
from ...layout.formats.text import as_data, is_blank, parse_layout, write_layout
from ...layout.matching import check_names
from ...layout.model import Box, Keyframe, Track
from ...layout.planner.plan import plan
from ...prompt.highlight import pieces
from ...prompt.llm.read import read_with
from ...prompt.overrides.apply import Target, apply_override
from ...prompt.overrides.toggle import toggled, without_stale
from ...prompt.read import read_prompt
from ...prompt.reading import Reading, Word
from ...prompt.report import NOTHING_TO_PERTURB, as_lines
from ..families.cogvideox import CogVideoX
from ..methods.presets import schedule_of
from .reports import cached_reports, last_reports

MAX_REPLY = 100_000
MAX_LEVELS = 10_001

Answer = dict[str, object]
Share = Annotated[float, Interval(ge=0, le=1)]
Side = Annotated[int, Interval(ge=1)]
Keyframes = Annotated[list[tuple[Share, Box | None]], Len(1, MAX_FRAMES)]


@dataclass
class Prompt:
    """Motion Token Extract's inputs."""

    text: str
    target: Target = "motion"
    words: str = ""
    camera_words: bool = True
    reply: Annotated[str, Len(0, MAX_REPLY)] | None = None
    """What a language model said of this text in the last run."""

    def automatic(self) -> Reading:
        if (reply := self.reply) is None:
            return read_prompt(self.text, self.target, "", self.camera_words)
        return read_with(lambda _: reply, self.text, self.target, "", self.camera_words)[0]


@dataclass
class DrawnTrack:
    name: str
    keyframes: Keyframes


def highlight(prompt: Prompt) -> Answer:
    """If `words` is at fault, the automatic reading comes with the error and a `repair`."""
    reading = prompt.automatic()
    try:
        reading = apply_override(reading, prompt.target, prompt.words)
    except ValueError as error:
        try:
            repair = without_stale(reading, prompt.words)
        except ValueError:
            repair = None
        return {"pieces": pieces(reading), "problem": str(error), "repair": repair}
    note = NOTHING_TO_PERTURB if prompt.text.strip() and not reading.targets else ""
    return {"pieces": pieces(reading), "note": note, "summary": as_lines(reading)}


def toggle(prompt: Prompt, span: tuple[int, int], optional: bool = False) -> Answer:
    start, end = span
    if not 0 <= start < end <= len(prompt.text):
        raise ValueError("The prompt has changed. Click the word again.")
    word = Word(start, end, prompt.text[start:end])
    return {"words": toggled(prompt.automatic(), prompt.target, prompt.words, word, optional)}


def read_boxes(layout: str, width: Side, height: Side, prompt: Prompt | None = None) -> Answer:
    """An empty layout gives the plan. What the prompt has against a layout is a `problem`."""
    boxes = () if is_blank(layout) else parse_layout(layout, width, height)
    answer: Answer = {"planned": not boxes, "subjects": []}
    if prompt:
        try:
            reading = apply_override(prompt.automatic(), prompt.target, prompt.words)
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


def plot(
    tau: Share,
    omega: Annotated[float, Interval(ge=0, le=1000)],
    delay: Share = 0.0,
    anchor: Anchor = "positive",
    preset: str = "custom",
    no_delay: bool = False,
    cfg_until: Share = 1.0,
    levels: Annotated[tuple[float, ...], Len(0, MAX_LEVELS)] | None = None,
) -> Answer:
    schedule = schedule_of(tau, omega, delay, anchor, preset, levels, no_delay, cfg_until)
    return {
        "phases": [phase._asdict() for phase in phases(schedule)],
        "scale": schedule.scale,
        "is_off": schedule.is_off,
        "family_delay": CogVideoX.delay if schedule.delay is None else None,
    }


ROUTES = (highlight, toggle, read_boxes, write_boxes, plot, last_reports, cached_reports)
