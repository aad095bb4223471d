"""Checking a layout's names where a long video is sampled in chunks, each with its own prompt."""

from collections.abc import Sequence

from ...layout.matching import check_names, split_by_name
from ...layout.model import Layout
from ...prompt.read import MAX_CHARACTERS, read_prompt
from ...prompt.reading import Reading
from .graph import Graph, running_graph
from .video import sampled_prompts


def unnamed_in_graph(layout: Layout, readings: Sequence[Reading], graph: Graph) -> Layout:
    """The tracks that neither these prompts name, nor any other that the graph samples."""
    for reading in readings:
        layout = split_by_name(layout, reading)[1]
    texts = sampled_prompts(graph) if layout else []
    # A lone computed prompt is among the readings. Of several prompts, it may be any.
    if None in texts and len(texts) > 1:
        return ()
    for text in filter(None, texts):
        layout = split_by_name(layout, read_prompt(text[:MAX_CHARACTERS]))[1]
    return layout


def check_names_in_graph(
    layout: Layout, readings: Sequence[Reading], graph: Graph | None = None
) -> None:
    """Refuse the names that no prompt has. The graph is by default the running job's."""
    unnamed = unnamed_in_graph(layout, readings, graph or running_graph()[0])
    try:
        check_names(unnamed, readings)
    except ValueError as error:
        _, *others = dict.fromkeys(repr(track.name) for track in unnamed)
        also = f" The prompt also lacks {', '.join(others)}." if others else ""
        raise ValueError(f"{error}{also}") from None
