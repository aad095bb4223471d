"""Where each subject is, over time: typed, pasted, wired in or planned."""

from comfy_api.latest import io
from torch import Tensor

from ...host.editor import previews
from ...host.editor.reports import show_on_node
from ...host.sampling.start_image import Planned, planned_layout, require_no_start_image
from ...host.text.marked_prompt import Conditioning, marks_in
from ...layout.checks import MAX_FRAMES, joined
from ...layout.formats.keyframes import EXAMPLE
from ...layout.formats.text import as_data, is_blank, parse_layout, write_layout
from ...layout.matching import check_names
from ...layout.model import Layout
from ...layout.planner.llm import layout_from
from ...media import box_preview
from ...prompt.llm.read import LanguageModel
from ..common import CATEGORY, Boxes, LanguageModelSocket
from ..schema import Panel, node_schema
from .sockets import canvas_inputs


class BoxPrior(io.ComfyNode):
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
            inputs=[
                io.Conditioning.Input(
                    "conditioning",
                    tooltip="The positive, from Motion Token Extract. If a node adds a start "
                    "image to it, take it from that node.",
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
                    "the canvas that a layout in pixels was made for. For a layout in fractions "
                    "it only shapes the preview"
                ),
                io.Int.Input(
                    "length",
                    default=81,
                    min=1,
                    max=MAX_FRAMES,
                    tooltip="Frames in the preview and on the timeline. The layout itself "
                    "stretches to any clip.",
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
                    tooltip="A backdrop for the editor and the preview, such as the start image. "
                    "It does not change the video.",
                ),
            ],
            outputs=[
                Boxes.Output(display_name="boxes", tooltip="For Syntax Attention Guidance."),
                io.Image.Output(
                    display_name="preview", tooltip="The labelled boxes, as a small animation."
                ),
                io.String.Output(
                    display_name="layout",
                    tooltip="The layout as keyframes in fractions. Paste it back to edit it.",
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
        marks = marks_in(conditioning, "Box Prior's conditioning")
        readings = [mark.reading for mark in marks if mark]
        conds = [extras for _, extras in conditioning]
        wired = boxes
        if not is_blank(layout):
            boxes = joined(boxes, parse_layout(layout, width, height))
        elif not boxes and language_model:
            require_no_start_image(conds)
            boxes = Planned(layout_from(language_model, readings[0]))
        elif not boxes:
            boxes = planned_layout(readings[0], conds)
        check_names(boxes, readings)
        backdrop = None if image is None else box_preview.backdrop_of(image)
        frames = box_preview.draw_frames(boxes, width, height, length, backdrop)
        text = write_layout(boxes)
        # What the editor cannot work out from the widgets.
        show_on_node(
            "",
            prompt=readings[0].text,
            wired=as_data(wired),
            written=text,
            by_model=bool(language_model) and isinstance(boxes, Planned),
            backdrop=backdrop and previews.save_temporary(backdrop),
        )
        shown = {**previews.show(frames), "text": [text]}
        return io.NodeOutput(boxes, box_preview.as_image(frames), text, ui=shown)
