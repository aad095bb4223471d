"""Where the model looks for each word."""

import re
from typing import Any

from comfy_api.latest import io
from torch import Tensor

from ...host.attention.survey import survey
from ...host.editor import previews
from ...host.editor.reports import show_on_node
from ...host.families import family_of
from ...host.text.marked_prompt import Conditioning, marks_in
from ...layout.matching import assign
from ...layout.model import Layout
from ...media import box_preview
from ...media.attention_sheet import block_table, draw_sheets, labels_of
from ...prompt.read import read_prompt
from ...prompt.reading import Reading, Word
from .. import inputs
from ..common import CATEGORY, Boxes
from ..schema import Panel, node_schema

MOST_LEVELS = 8
MOST_WORDS = 16


def parse_levels(text: str) -> list[float]:
    parts = [part for part in re.split(r"[\s,;，、\[\]()]+", text) if part]
    are_levels = all(re.fullmatch(r"0?\.\d*[1-9]\d*|1(\.0*)?", part) for part in parts)
    if not are_levels or not 0 < len(parts) <= MOST_LEVELS:
        raise ValueError(
            f"noise_levels is {text[:40]!r}. Give 1 to {MOST_LEVELS} numbers above 0 and up to 1, "
            "with decimal points, such as 0.9, 0.7."
        )
    return [float(part) for part in parts]


def words_to_show(reading: Reading, typed: str, layout: Layout) -> list[Word]:
    if typed.strip():
        named = [word for word, _ in read_prompt(reading.text, words=typed).targets]
        # A part of a compound shows the whole of it, which is what has rows.
        words = [
            w for w in reading.words if any(w.start < n.end and n.start < w.end for n in named)
        ]
    else:
        subjects = [placed.subject for placed in assign(layout, reading)] or reading.subjects
        words = sorted({word for s in subjects for word in (s.noun, *s.verbs)})[:MOST_WORDS]
    if not 0 < len(words) <= MOST_WORDS:
        raise ValueError(
            f"There are {len(words)} words to show. Type 1 to {MOST_WORDS} of the prompt's words "
            "into `words`."
        )
    return words


class AttentionMaps(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_AttentionMaps",
            display_name="Attention Maps",
            category=CATEGORY,
            description="Adds noise to a finished clip and shows where the model attends to each "
            "word, and which blocks find the boxes best. One forward pass a noise level.",
            is_output_node=True,
            aliases=["heatmap", "visualize attention", "热力图"],
            panel=Panel("maps"),
            inputs=[
                io.Model.Input("model", tooltip=inputs.MODEL_HELP),
                io.Conditioning.Input("conditioning", tooltip="The sampler's positive."),
                io.Latent.Input("samples", tooltip="The sampler's output; the first clip is used."),
                io.String.Input(
                    "words",
                    default="",
                    tooltip="Words of the prompt, such as dog, runs. Empty: subjects and verbs.",
                ),
                io.String.Input(
                    "noise_levels",
                    default="0.9, 0.7",
                    tooltip="A map for each, from 1 (pure noise) down towards 0 (the clean clip).",
                ),
                *inputs.block_range("The heat maps and the table cover blocks", last=1.0),
                Boxes.Input(
                    "boxes",
                    optional=True,
                    tooltip="Where the subjects are in this clip. They are drawn in and scored.",
                ),
                io.Image.Input(
                    "frames", optional=True, tooltip="The decoded clip, shown behind the maps."
                ),
            ],
            outputs=[
                io.Image.Output(display_name="maps", tooltip="A sheet for each latent frame."),
                io.String.Output(
                    display_name="table", tooltip="The share of attention in the boxes, by block."
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        model: Any,
        conditioning: Conditioning,
        samples: dict[str, Any],
        words: str = "",
        noise_levels: str = "0.9, 0.7",
        first_block: float = 0.0,
        last_block: float = 1.0,
        boxes: Layout = (),
        frames: Tensor | None = None,
    ) -> io.NodeOutput:
        mark = next(filter(None, marks_in(conditioning, "Attention Maps' conditioning")))
        levels, shown = parse_levels(noise_levels), words_to_show(mark.reading, words, boxes)
        mark.require_tokens(shown)
        latent, family = samples["samples"], family_of(model.model)
        clips = latent.unbind()[0] if latent.is_nested else latent
        if not clips.any():
            raise ValueError("The latent is empty. Connect `samples` to a sampler's output.")
        depths = family.depths(first_block, last_block)
        found = survey(model, conditioning, latent, boxes, levels, depths, shown)

        table, best = block_table(found, levels)
        if best:
            first, last = (edge / len(family.depths(0, 1)) for edge in (best.start, best.stop))
            advice = f"Best blocks: first_block {first:.2f}, last_block {last:.2f}"
            table = f"{advice}\n{table}"
        for label, word in zip(labels_of(shown), shown, strict=True):
            if label != word.text:
                table += f"\n{label}: {word.text}"
        show_on_node(table)
        video = None if frames is None else frames[: len(frames) // len(clips)]
        sheets = draw_sheets(found, mark.reading, shown, levels, boxes, video)
        preview = {**previews.show(sheets, fps=4), "text": [table]}
        return io.NodeOutput(box_preview.as_image(sheets), table, ui=preview)
