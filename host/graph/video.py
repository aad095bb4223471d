"""The clip that a node's boxes are for: its size, its length and its start picture."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...layout.framing import Picture, framed
from ...layout.model import Box, Layout, Size
from .graph import LARGEST, Graph, Link, running_graph

LATENT = ("latent_image", "latent", "samples", "video_latent", "av_latent")
POSITIVE = (
    *("guider", "positive", "cond1", "conditioning", "conditioning_1", "conditioning_2"),
    *("conditioning_to", "conditioning_from"),
)
LENGTHS = ("length", "num_frames", "video_frames")
PICTURES = {
    **dict.fromkeys(("start_image", "first_frame", "image"), 0),
    **dict.fromkeys(("control_video", "pose_video"), None),
    **dict.fromkeys(("end_image", "last_frame"), -1),
}
"""The inputs that take a picture, and the frame that each gives.

The host crops each about its middle, except MiniMax H3's `first_frame`, which it stretches.
"""
FRAME_RATES = {
    "Wan22ImageToVideoLatent": 24,
    "LTXV": 25,
    "Mochi": 30,
    "MiniMax": 24,
    "Kandinsky": 24,
    "HunyuanVideo15": 24,
    "HunyuanImageToVideo": 24,
    "EmptyLatentImage": 8,
}
"""The families' own rates, by a part of the name of the node that makes their latent."""
WAN_FRAME_RATE = 16


@dataclass(frozen=True)
class Video:
    """What a graph says of a clip."""

    graph: Graph
    measures: Mapping[str, int] = field(default_factory=dict)
    """Those of its `width`, `height` and `length` that are known."""
    frame_rate: float = WAN_FRAME_RATE
    maker: str | None = None
    """The node that sets the measures."""
    picture_input: tuple[str, str] = ("", "")
    """The node that takes the picture, and its input's name."""
    has_first_frame: bool = False
    has_last_frame: bool = False
    pending: Mapping[str, Link] = field(default_factory=dict)
    """Where a run would find the other measures, and an `image` that is not from a file."""

    @property
    def size(self) -> Size:
        return self.measures["width"], self.measures["height"]

    @property
    def seconds(self) -> float:
        return self.measures["length"] / self.frame_rate

    def completed(self, **measures: int) -> "Video":
        """With these measures where the graph gives none."""
        return replace(self, measures={**measures, **self.measures})

    def fitted(self, picture: Picture) -> Picture:
        """The start picture as the model gets it."""
        stretches = self.picture_input[1] == "first_frame"
        return picture.resized(self.size) if stretches else picture.cropped(self.size)

    def window_on(self, canvas: Size) -> Box | None:
        """The part of a canvas that the clip shows, if the canvas has the picture's shape."""
        picture = Graph(self.graph.nodes, guess=canvas).picture(*self.picture_input)
        return self.fitted(picture).window_on(canvas) if picture else None

    def framed(self, layout: Layout, has_picture: bool = False) -> Layout:
        """Boxes that were found on the picture are cropped with it. Others are stretched.

        `has_picture` is for a picture that came in by an input whose name we do not know.
        """
        crops = has_picture or any(self.picture_input)
        return framed(layout, self.window_on if crops else lambda _: None)


def video_for(graph: Graph, node: str) -> Video:
    """For a sampler, or for a node whose boxes reach one or whose conditioning does."""
    for end in _ends(graph, node):
        way = graph.upstream(end, (*LATENT, *POSITIVE))
        # The sampler's latent has the last word, where it is not the conditioning's own.
        makers = (n for n in (*graph.upstream(end, LATENT), *way) if _length_input(graph, n))
        if maker := next((other for other in makers if other != node), None):
            return _video(graph, node, maker, way)
    return Video(graph)


def framed_for_sampler(layout: Layout, size: Size, has_picture: bool) -> Layout:
    """For the sampler that is running. `size` is its latent's width and height, in any unit."""
    video = video_for(*running_graph())
    if not video.measures.keys() >= {"width", "height"}:
        video = replace(video, measures={"width": size[0], "height": size[1]})
    return video.framed(layout, has_picture)


def measure(graph: Graph, node: str, name: str) -> int | None:
    """A width, height or length, if it is known and one that the host would take."""
    return int(_number(graph.value(node, name), LARGEST) or 0) or None


def sampled_prompts(graph: Graph) -> list[str | None]:
    """The positive prompt of every sampler of the graph, or None for one that a run computes."""
    ways = (graph.upstream(node, POSITIVE) for node in graph.nodes if _is_sampler(graph, node))
    texts = (
        graph.value(node, "text" if "text" in graph.inputs(node) else "prompt")
        for way in ways
        for node in way
        if graph.link(node, "clip")
    )
    return list(dict.fromkeys(text if isinstance(text, str) else None for text in texts))


def _is_sampler(graph: Graph, node: str) -> bool:
    names = graph.inputs(node).keys()
    return "latent_image" in names or names >= {"latent", "model", "positive"}


def _ends(graph: Graph, node: str) -> Iterator[str]:
    """The nodes whose inputs may describe the clip, surest first."""
    yield from (other for other in graph.downstream(node) if _is_sampler(graph, other))
    yield node
    # Boxes that are not wired on yet are for the clip that their prompt goes to.
    others = graph.downstream(graph.upstream(node, POSITIVE)[-1])
    yield from sorted(others, key=lambda other: not _is_sampler(graph, other))


def _length_input(graph: Graph, node: str) -> str | None:
    inputs = graph.inputs(node)
    # AnimateDiff's frames are a batch of pictures.
    names = ("batch_size",) if graph.kind(node) == "EmptyLatentImage" else LENGTHS
    return next((name for name in names if inputs.keys() >= {"width", "height", name}), None)


def _pictures(graph: Graph, way: list[str]) -> dict[tuple[str, str], Any]:
    """The frame that each wired picture input gives, the first frame's first."""
    frames = {
        (node, name): graph.value(node, "frame_idx") or frame
        for name, frame in PICTURES.items()
        for node in way
        if graph.link(node, name) and not graph.value(node, "bypass")
        # Outside LTX's nodes, an `image` on the way is a control's or a text encoder's.
        if name != "image" or graph.kind(node).startswith("LTXV")
    }
    return dict(sorted(frames.items(), key=lambda item: item[1] != 0))


def _frame_rate(graph: Graph, maker: str, way: list[str]) -> float:
    for node in way:
        if rate := _number(graph.value(node, "frame_rate"), 1000):
            return rate
    # Wan, CogVideoX and the first HunyuanVideo share a latent node, but not a text encoder.
    if any(graph.inputs(node).get("type") == "hunyuan_video" for node in graph.upstream(way[0])):
        return 24
    rates = (rate for part, rate in FRAME_RATES.items() if part in graph.kind(maker))
    return next(rates, WAN_FRAME_RATE)


def _number(value: object, most: int) -> float | None:
    return value if isinstance(value, int | float) and 1 <= value <= most else None


def _video(graph: Graph, node: str, maker: str, way: list[str]) -> Video:
    names = {"width": "width", "height": "height", "length": _length_input(graph, maker) or ""}
    values = {key: measure(graph, maker, name) for key, name in names.items()}
    links = {key: graph.link(maker, names[key]) for key, value in values.items() if not value}
    pictures = _pictures(graph, way)
    picture_input, frames = next(iter(pictures), ("", "")), pictures.values()
    if not ((picture := graph.picture(*picture_input)) and picture.file):
        links["image"] = graph.link(*picture_input)
    later = graph.downstream(node)
    return Video(
        graph,
        {key: value for key, value in values.items() if value},
        _frame_rate(graph, maker, way),
        maker,
        picture_input,
        0 in frames,
        -1 in frames,
        {key: link for key, link in links.items() if link and link.node not in later},
    )
