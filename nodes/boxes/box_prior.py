"""Where each subject is, over time: typed, pasted, wired in or planned."""

from dataclasses import replace
from typing import Any

from comfy_api.latest import io
from PIL import Image
from torch import Tensor

from ...host.compat import host
from ...host.editor import previews
from ...host.editor.reports import running_node, show_on_node
from ...host.graph.files import thumbnail
from ...host.graph.graph import running_graph
from ...host.graph.names import check_names_in_graph
from ...host.graph.stage import Stage
from ...host.graph.video import video_for
from ...host.sampling.start_image import Planned, has_start_image
from ...host.text.marked_prompt import Conditioning, marks_in
from ...layout.checks import MAX_FRAMES, joined
from ...layout.formats.keyframes import EXAMPLE
from ...layout.formats.text import NO_BOXES, as_data, is_blank, parse_layout, write_layout
from ...layout.framing import Picture
from ...layout.model import Layout
from ...layout.planner.llm import layout_from
from ...media import box_preview
from ...prompt.llm.read import LanguageModel
from ..common import CATEGORY, Boxes, LanguageModelSocket
from ..schema import Panel, node_schema
from .sockets import canvas_inputs


class BoxPrior(io.ComfyNode):
    """Gathers a clip's boxes, plans them if there are none, and shows them on the clip."""

    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_BoxPrior",
            display_name="Box Prior",
            category=CATEGORY,
            description="Gives each subject of the prompt a moving box, for Syntax Attention "
            "Guidance. With no layout it plans one from the prompt.",
            aliases=[
                "regional",
                "trajectory",
                "layout",
                "bbox",
                "keyframes",
                "subject position",
                "区域",
                "轨迹",
            ],
            panel=Panel("boxes"),
            enable_expand=True,
            inputs=[
                io.Conditioning.Input(
                    "conditioning",
                    tooltip="The positive, encoded through Motion Words or by Motion Token "
                    "Extract.",
                ),
                io.String.Input(
                    "layout",
                    default="",
                    multiline=True,
                    dynamic_prompts=False,
                    tooltip="Empty: planned from the prompt. Or one line a subject, with x, y, "
                    f"width and height in fractions of the frame:\n{EXAMPLE}\nAdd @0.5 after a "
                    "box for its time, and write absent for no box. A language model's whole "
                    "reply with Frame 1: [...] lines also works.",
                ),
                *canvas_inputs(
                    "the canvas of a layout in pixels that states none. The clip's own size is "
                    "taken from the graph, and from here only if the graph has none"
                ),
                io.Int.Input(
                    "length",
                    default=81,
                    min=1,
                    max=MAX_FRAMES,
                    tooltip="Frames in the preview and on the timeline, if the graph does not "
                    "say. The layout itself stretches to any clip.",
                ),
                Boxes.Input(
                    "boxes",
                    optional=True,
                    tooltip="From the Boxes From nodes. They are added to the layout text, and "
                    "nothing is planned.",
                ),
                LanguageModelSocket.Input(
                    "language_model",
                    optional=True,
                    tooltip="Writes the layout in place of the built-in planner, when `layout` is "
                    "empty and no boxes are connected.",
                ),
                io.Image.Input(
                    "image",
                    optional=True,
                    tooltip="A backdrop for the editor and the preview, in place of the clip's "
                    "start picture. It does not change the video.",
                ),
            ],
            outputs=[
                Boxes.Output(display_name="boxes", tooltip="For Syntax Attention Guidance."),
                io.Image.Output(
                    display_name="preview", tooltip="The labelled boxes, as a small animation."
                ),
                io.String.Output(
                    display_name="layout",
                    tooltip="The layout as keyframes in fractions of the clip, planned paths "
                    "included. Empty when there is nothing to plan.",
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        conditioning: Conditioning,
        layout: str,
        width: int,
        height: int,
        length: int,
        boxes: Layout = (),
        language_model: LanguageModel | None = None,
        image: Tensor | None = None,
    ) -> io.NodeOutput:
        graph, node = running_graph()
        video = video_for(graph, node).completed(width=width, height=height, length=length)
        stage = Stage(video, node, any(has_start_image(extras) for _, extras in conditioning))
        typed = None if is_blank(layout) else parse_layout(layout, width, height)
        if stage.lacks and running_node() == node:
            return _with_what_it_lacks(stage, typed)

        marks = marks_in(conditioning, "Box Prior's conditioning")
        readings = [mark.reading for mark in marks if mark]
        wired, why_none = boxes, ""
        if typed is not None or wired:
            boxes = joined(wired, typed or ())
        elif language_model and not stage.has_picture:
            boxes = Planned(layout_from(language_model, readings[0]))
        elif not (boxes := Planned(stage.plan(readings[0]))):
            why_none = stage.why_no_plan(readings[0])
        check_names_in_graph(boxes, readings, graph)

        shown = tuple(replace(track, hidden=()) for track in stage.shown(boxes, readings[0]))
        text = write_layout(shown)
        backdrop = None if image is None else box_preview.backdrop_of(image)
        image_size = None if image is None else (image.shape[2], image.shape[1])
        frames = box_preview.draw_frames(
            shown,
            *video.size,
            min(video.measures["length"], MAX_FRAMES),
            _under_the_boxes(stage, backdrop, image_size),
        )
        # What the editor cannot work out from the widgets.
        show_on_node(
            why_none,
            prompt=readings[0].text,
            wired=as_data(wired),
            written=write_layout(boxes[len(wired) :]),
            by_model=bool(language_model) and isinstance(boxes, Planned),
            sources=stage.sources,
            measures=video.measures,
            image=backdrop and (previews.save_temporary(backdrop), image_size),
            conds_have_picture=stage.conds_have_picture,
        )
        ui = {**previews.show(frames, round(video.frame_rate)), "text": [text or why_none]}
        return io.NodeOutput(boxes, box_preview.as_image(frames), text, ui=ui)

    @classmethod
    def fingerprint_inputs(cls, **_: Any) -> str:
        """The clip is often set by nodes that do not feed this one."""
        graph, node = running_graph()
        return str(Stage(video_for(graph, node), node).fingerprint())


def _with_what_it_lacks(stage: Stage, typed: Layout | None) -> io.NodeOutput:
    """Has the host run a copy of the node that is wired to the clip's computed size or picture."""
    graph, job = stage.video.graph, host.GraphBuilder()
    inputs = {**graph.inputs(stage.node), **{name: list(at) for name, at in stage.lacks.items()}}
    if typed is not None:
        # In fractions, since the copy's width and height may no longer be the text's canvas.
        inputs["layout"] = write_layout(typed) or NO_BOXES
    copy = job.node(graph.kind(stage.node), **inputs)
    return io.NodeOutput(*map(copy.out, range(3)), expand=job.finalize())


def _under_the_boxes(
    stage: Stage, image: Image.Image | None, size: tuple[int, int] | None
) -> Image.Image | None:
    picture = size and Picture(size)
    if not image and (picture := stage.loaded_backdrop()) and picture.file:
        image = thumbnail(picture.file)
    if not (image and picture):
        return None
    return box_preview.cut(image, stage.window_on(picture), stage.video.size)
