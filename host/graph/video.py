"""The clip that a node's boxes are for: its size, its length and its start picture."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...layout.framing import Picture, framed
from ...layout.model import Box, Layout, Size
from .graph import Graph, Link, running_graph

LATENT = ("latent_image", "latent", "samples", "video_latent", "av_latent")
POSITIVE = (
    *("guider", "positive", "cond1", "conditioning", "conditioning_1", "conditioning_2"),
    *("conditioning_to", "conditioning_from"),
)
LENGTHS = ("length", "num_frames", "video_frames")
PICTURES = ("start_image", "first_frame", "control_video", "pose_video", "end_image", "last_frame")
"""The host crops each about its middle, except MiniMax H3's `first_frame`, which it stretches."""
LARGEST = 16384
"""The host's limit on a side and on a length."""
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
    """What the graph says of a clip. What it leaves open, or leaves to a run, is None."""

    graph: Graph = field(repr=False)
    size: Size | None = None
    length: int | None = None
    frame_rate: float = WAN_FRAME_RATE
    picture_input: tuple[str, str] | None = None
    """The node that takes the picture, and its input's name."""
    maker: str | None = None
    """The node that sets the size and length."""
    pending: dict[str, Link] = field(default_factory=dict)
    """Where a run would find the `width`, `height`, `length` or `image` that is not known."""

    def frame(self, guess: Size | None = None) -> Picture | None:
        """The picture as the model gets it. One that only a run can make has the size `guess`."""
        if not self.size:
            return None
        node, name = self.picture_input or ("", "")
        picture = Graph(self.graph.nodes, guess).picture(node, name)
        fit = Picture.resized if name == "first_frame" else Picture.cropped
        return picture and fit(picture, self.size)

    def window_on(self, canvas: Size) -> Box | None:
        """The part of a canvas that the clip shows, if the canvas has the picture's shape."""
        frame = self.frame(canvas)
        return frame and frame.window_on(canvas)

    def framed(self, layout: Layout, has_picture: bool) -> Layout:
        """Boxes that were found on the picture are cropped with it. Others are stretched."""
        return framed(layout, self.window_on if has_picture else lambda _: None)


def video_for(graph: Graph, node: str) -> Video:
    """For a sampler, or for a node whose boxes reach one or whose conditioning does."""
    for end in _ends(graph, node):
        way = graph.upstream(end, (*LATENT, *POSITIVE))
        # The sampler's latent has the last word, where it is not the conditioning's own.
        makers = (n for n in (*graph.upstream(end, LATENT), *way) if _length_input(graph, n))
        if maker := next(makers, None):
            return _video(graph, node, maker, way)
    return Video(graph)


def framed_for_sampler(layout: Layout, size: Size, has_picture: bool) -> Layout:
    """For the sampler that is running. `size` is its latent's width and height, in any unit."""
    video = video_for(*running_graph())
    clip = Video(video.graph, video.size or size, picture_input=video.picture_input)
    return clip.framed(layout, has_picture)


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
    return all(any(graph.link(node, name) for name in names) for names in (LATENT, POSITIVE)) and (
        any(graph.link(node, name) for name in ("guider", "model", "latent_image"))
    )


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


def _picture_input(graph: Graph, way: list[str]) -> tuple[str, str] | None:
    used = [node for node in way if not graph.value(node, "bypass")]
    inputs = [(node, name) for name in PICTURES for node in used]
    guides = [node for node in used if graph.kind(node).startswith("LTXV")]
    guides.sort(key=lambda node: bool(graph.value(node, "frame_idx")))
    inputs += [(node, "image") for node in guides]
    return next((found for found in inputs if graph.link(*found)), None)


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
    known = {key: int(_number(graph.value(maker, n), LARGEST) or 0) for key, n in names.items()}
    links = {key: graph.link(maker, names[key]) for key, value in known.items() if not value}
    if picture_input := _picture_input(graph, way):
        picture = graph.picture(*picture_input)
        if not (picture and picture.file):
            links["image"] = graph.link(*picture_input)
    later = graph.downstream(node)
    return Video(
        graph,
        (known["width"], known["height"]) if known["width"] and known["height"] else None,
        known["length"] or None,
        _frame_rate(graph, maker, way),
        picture_input,
        maker,
        {key: link for key, link in links.items() if link and link.node not in later},
    )
