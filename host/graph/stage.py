"""Box Prior's boxes as a run will use them. Its outputs and its canvas both come from here."""

from dataclasses import dataclass

from ...layout.framing import Picture
from ...layout.model import Box, Layout
from ...layout.planner.paths import with_paths
from ...layout.planner.plan import plan, why_no_plan
from ...prompt.reading import Reading
from .graph import Link
from .video import Video

MEASURES = ("width", "height", "length")
NEEDS_START_BOXES = (
    "A plan cannot see where the subjects are in the picture, so nothing is planned. Draw a box "
    "round each subject that should move, or connect boxes from a mask or a detector."
)


@dataclass(frozen=True)
class Stage:
    """The clip that one Box Prior node lays out."""

    video: Video
    node: str
    conds_have_picture: bool = False
    """A run also sees pictures in the conditioning, from nodes that we do not know."""

    @property
    def has_picture(self) -> bool:
        return self.conds_have_picture or any(self.video.picture_input)

    @property
    def plans_paths(self) -> bool:
        """Whether a lone keyframe marks a start: on a first frame, with no last one to end at."""
        if not any(self.video.picture_input):
            return self.conds_have_picture
        return self.video.has_first_frame and not self.video.has_last_frame

    @property
    def own_image(self) -> Link | None:
        return self.video.graph.link(self.node, "image")

    @property
    def lacks(self) -> dict[str, Link]:
        """By the node's input names, the values that a run must fetch from elsewhere."""
        pending = self.video.pending
        return {name: pending[name] for name in pending if name != "image" or not self.own_image}

    @property
    def sources(self) -> dict[str, Link]:
        """The outputs behind each value that only a run can tell the canvas."""
        own = {name: self.video.graph.link(self.node, name) for name in (*MEASURES, "image")}
        return {name: link for name, link in own.items() if link} | self.lacks

    def why_no_plan(self, reading: Reading) -> str:
        return NEEDS_START_BOXES if self.has_picture else why_no_plan(reading)

    def plan(self, reading: Reading) -> Layout:
        return () if self.has_picture else plan(reading, self.video.seconds)

    def shown(self, layout: Layout, reading: Reading | None) -> Layout:
        """In fractions of the clip, and with a path for each box that only marks a start."""
        layout = self.video.framed(layout, self.has_picture)
        if reading and self.plans_paths:
            return with_paths(layout, reading, self.video.seconds)
        return layout

    def loaded_backdrop(self) -> Picture | None:
        """`image`, or else the clip's picture, if it can be read from a file."""
        source = (self.node, "image") if self.own_image else self.video.picture_input
        picture = self.video.graph.picture(*source)
        return picture if picture and picture.file else None

    def window_on(self, backdrop: Picture) -> Box:
        """The part of the backdrop's first version that lies under the boxes."""
        if not self.own_image:
            frame = self.video.fitted(backdrop)
        elif self.has_picture and (window := self.video.window_on(backdrop.size)):
            frame = backdrop.resized(self.video.size, window)
        else:
            frame = backdrop.cropped(self.video.size)
        return frame.views[0].window

    def fingerprint(self) -> int:
        """Changes with all that the node reads from the graph without a wire."""
        video, graph = self.video, self.video.graph
        links = filter(None, (graph.link(*video.picture_input), *video.pending.values()))
        settings = [
            (graph.kind(node), [graph.value(node, name) for name in graph.inputs(node)])
            for link in links
            for node in graph.upstream(link.node)
        ]
        picture = video.picture_input[1], self.plans_paths, graph.picture(*video.picture_input)
        return hash(repr((video.measures, video.frame_rate, picture, settings)))
