"""Which boxes each of a sampler's prompts gets, and why any are left out."""

from collections.abc import Callable, Sequence

from ...layout.matching import split_by_name
from ...layout.model import Layout
from ...layout.planner.paths import with_paths
from ...layout.planner.plan import plan, why_no_plan
from ...prompt.reading import Reading
from ..families import family_of
from ..graph.names import check_names_in_graph
from ..graph.video import framed_for_sampler
from .pictures import kept_frames, pictures_of
from .run import SamplerRun
from .start_image import Planned, has_start_image

Note = Callable[[str], None]
"""Takes a sentence for the node's report."""
HAS_PICTURE = (
    "No boxes: the clip has a start image or a control video, and a plan from the prompt cannot "
    "know where the subjects are in it. Draw a box round one in Box Prior, or connect boxes from a "
    "mask or a detector."
)
NO_FIRST_FRAME = (
    "The clip is placed by VACE, a video or a last frame, not by a start picture, so nothing is "
    "carried along the boxes and a single box stays still."
)
SEVERAL_PROMPTS = (
    "No boxes: the positive combines several prompts, and a plan for each would put their "
    "subjects in the same places. Connect boxes for all of them."
)


def layouts_for(
    layout: Layout | None, readings: Sequence[Reading], run: SamplerRun, note: Note
) -> list[Layout]:
    """The boxes of each prompt: those of `layout` that it names or, with no layout, a plan."""
    family, cond = family_of(run.model), run.positive[0]
    grid = family.grid(run.noise.shape, cond)
    seconds = family.seconds(grid, cond)
    has_picture = any(map(has_start_image, run.positive)) or (
        run.mask is not None and bool(kept_frames(family.video(run.mask, cond)))
    )
    none: list[Layout] = [()] * len(readings)
    if has_picture and (not layout or isinstance(layout, Planned)):
        note(HAS_PICTURE)
        return none
    if layout is None and len({reading.text for reading in readings}) > 1:
        note(SEVERAL_PROMPTS)
        return none
    if layout is None:
        layout = plan(readings[0], seconds)
    if not layout:
        note(why_no_plan(readings[0]) or "No boxes: Box Prior has none.")
        return none

    check_names_in_graph(layout, readings)
    height, width = family.video(run.noise, cond).shape[-2:]
    layout = framed_for_sampler(layout, (width, height), has_picture)
    layouts = [split_by_name(layout, reading)[0] for reading in readings]
    if unnamed := [track.name for track in layout if not any(track in own for own in layouts)]:
        note(f"Left out, since this sampler's prompt does not name them: {', '.join(unnamed)}.")

    pictures = pictures_of(run, cond)
    if 0 not in pictures or len(pictures) >= grid.frames:
        if has_picture:
            note(NO_FIRST_FRAME)
        return layouts
    if grid.frames - 1 not in pictures:
        return [with_paths(*each, seconds) for each in zip(layouts, readings, strict=True)]
    starts = {track.name: None for own in layouts for track in own if len(track.keyframes) == 1}
    if starts:
        note(
            f"Left out, since the last frame decides where they go: {', '.join(starts)}. To steer "
            "one, add a keyframe where it ends."
        )
    return [tuple(track for track in own if len(track.keyframes) > 1) for own in layouts]
