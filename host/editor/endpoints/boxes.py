"""What the box canvas asks."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any

from annotated_types import Interval, Len

from ....layout.checks import MAX_FRAMES, MAX_TRACKS, box_of, check_tracks
from ....layout.formats.text import NO_BOXES, as_data, is_blank, parse_layout, write_layout
from ....layout.framing import File, Picture
from ....layout.matching import assign, split_by_name
from ....layout.model import Keyframe, Layout, Track
from ....prompt.overrides.retime import retimed
from ....prompt.reading import Reading, Subject, Word
from ...graph.files import thumbnail
from ...graph.graph import LARGEST, Graph
from ...graph.names import check_names_in_graph, unnamed_in_graph
from ...graph.stage import MEASURES, Stage
from ...graph.video import measure, video_for
from ..previews import save_temporary
from .fields import Answer, Prompt, Share

Measure = Annotated[int, Interval(ge=1, le=LARGEST)]
Coordinate = Annotated[float, Interval(ge=-LARGEST, le=LARGEST)]
Key = tuple[Share, tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None]


@dataclass
class DrawnTrack:
    """A track as `as_data` gives it to the canvas."""

    name: str
    keyframes: Annotated[list[Key], Len(1, MAX_FRAMES)]
    hidden: Annotated[list[Key], Len(0, MAX_FRAMES)] = field(default_factory=list)
    canvas: tuple[Measure, Measure] | None = None

    def track(self) -> Track:
        keyframes, hidden = (
            tuple(Keyframe(time, box and box_of(box)) for time, box in keys)
            for keys in (self.keyframes, self.hidden)
        )
        return Track(self.name, keyframes, canvas=self.canvas, hidden=hidden)


@dataclass
class GraphNode:
    """A node of the open graph, as the API has it."""

    class_type: str
    inputs: dict[str, Any]


@dataclass
class LastRun:
    """What Box Prior reported, without the values whose sources have been edited since."""

    sources: dict[str, tuple[str, int]] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=dict)
    image: tuple[dict[str, str], tuple[Measure, Measure]] | None = None
    """The temporary file, and the size of the picture that it shows."""
    wired: Annotated[list[DrawnTrack], Len(0, MAX_TRACKS)] = field(default_factory=list)
    conds_have_picture: bool = False


def read_boxes(
    layout: str,
    width: Measure,
    height: Measure,
    length: Measure = 81,
    prompt: Prompt | None = None,
    graph: dict[str, GraphNode] | None = None,
    node: str = "",
    last_run: LastRun | None = None,
    may_plan: bool = True,
) -> Answer:
    """An empty layout gives the plan. What else a run would refuse is a `problem`."""
    nodes = Graph({id: vars(entry) for id, entry in (graph or {}).items()})
    last = last_run or LastRun()
    found = Stage(video_for(nodes, node), node)
    fetched = {name for name, link in found.sources.items() if last.sources.get(name) == link}
    ran = {name: value for name, value in last.measures.items() if name in fetched}
    own = {
        name: measure(nodes, node, name) or ran.get(name, given)
        for name, given in zip(MEASURES, (width, height, length), strict=True)
    }
    stage = Stage(found.video.completed(**own | ran), node, last.conds_have_picture)
    is_planned = is_blank(layout) and may_plan
    typed = () if is_blank(layout) else parse_layout(layout, own["width"], own["height"])
    answer: Answer = {
        "tracks": as_data(typed),
        "wired": [],
        "subjects": [],
        "unboxed": [],
        "events": [],
        **_clip(stage, last, fetched),
    }
    try:
        reading = prompt.reading() if prompt else None
        if reading and is_planned:
            typed = stage.plan(reading)
            answer["why_no_plan"] = "" if typed else stage.why_no_plan(reading)
        wired = tuple(drawn.track() for drawn in last.wired)
        answer |= _boxes(stage, reading, typed, wired, is_planned)
        if reading:
            check_names_in_graph(typed + wired, [reading], nodes)
    except ValueError as error:
        answer["problem"] = str(error)
    return answer


def _clip(stage: Stage, last: LastRun, fetched: set[str]) -> Answer:
    """The clip's measures and backdrop. `awaited` names the nodes whose values need a run."""
    video, graph = stage.video, stage.video.graph
    backdrop: Answer | None = None
    if (picture := stage.loaded_backdrop()) and picture.file:
        backdrop = {"file": _saved(picture.file), "window": stage.window_on(picture)}
    elif last.image and "image" in fetched:
        file, size = last.image
        backdrop = {"file": file, "window": stage.window_on(Picture(size)), "is_from_run": True}
    awaited = {name: link for name, link in stage.lacks.items() if name not in fetched}
    if stage.own_image and not backdrop:
        awaited["image"] = stage.own_image
    return {
        "clip": {
            **video.measures,
            "frame_rate": video.frame_rate,
            "maker": video.maker and graph.kind(video.maker),
            "has_picture": stage.has_picture,
            "plans_paths": stage.plans_paths,
            "has_both_ends": video.has_first_frame and video.has_last_frame,
        },
        "backdrop": backdrop,
        "awaited": {name: graph.kind(link.node) for name, link in awaited.items()},
    }


@lru_cache(maxsize=64)
def _saved(file: File) -> dict[str, str]:
    return save_temporary(thumbnail(file))


def _boxes(
    stage: Stage, reading: Reading | None, typed: Layout, wired: Layout, is_planned: bool
) -> Answer:
    boxes = stage.shown(typed + wired, reading)
    tracks = [
        data | {"isPlanned": len(shown.keyframes) > len(track.keyframes)}
        for data, shown, track in zip(as_data(boxes), boxes, typed, strict=False)
    ]
    answer: Answer = {"tracks": tracks, "wired": as_data(boxes[len(typed) :])}
    if not reading:
        return answer
    placed = {
        placement.subject.noun: boxes.index(placement.tracks[0])
        for placement in assign(split_by_name(boxes, reading)[0], reading)
    }
    actors = sorted((s for s in reading.subjects if s.kind == "actor"), key=lambda s: not s.verbs)
    names = {actor.noun: _name_of(actor, actors) for actor in actors[:MAX_TRACKS]}
    unboxed = [] if is_planned and typed else [names[noun] for noun in names if noun not in placed]
    # Subjects that share a verb share its time, and so its bar.
    events = {event.verb: event for event in reversed(reading.events(stage.video.seconds))}
    return answer | {
        "subjects": list(dict.fromkeys(names.values())),
        "unboxed": unboxed,
        "unnamed": [track.name for track in unnamed_in_graph(boxes, [reading], stage.video.graph)],
        "events": [
            {
                "subject": event.subject.text,
                "verb": verb.text,
                "span": (verb.start, verb.end),
                "start": event.start,
                "end": event.end,
                "track": placed.get(event.subject),
            }
            for verb, event in sorted(events.items())
        ],
    }


def _name_of(actor: Subject, actors: list[Subject]) -> str:
    """Its noun, after the words that tell it from a namesake."""
    is_alone = sum(other.noun.text == actor.noun.text for other in actors) == 1
    return " ".join(word.text for word in (*(() if is_alone else actor.phrase[-3:]), actor.noun))


def write_boxes(tracks: list[DrawnTrack]) -> Answer:
    check_tracks(len(tracks))
    text = write_layout(tuple(drawn.track() for drawn in tracks)) or NO_BOXES
    parse_layout(text, 1, 1)  # What a run would refuse is not written.
    return {"layout": text}


def retime(
    prompt: Prompt, span: tuple[int, int], time: tuple[Share, Share] | None, optional: bool = False
) -> Answer:
    """`words` with the verb at `span` set to this time, or with None to the prompt's own."""
    start, end = span
    if not 0 <= start < end <= len(prompt.text):
        raise ValueError("The prompt has changed. Drag the bar again.")
    verb = Word(start, end, prompt.text[start:end])
    return {"words": retimed(prompt.automatic(), prompt.words, verb, time, optional)}
