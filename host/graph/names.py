"""Checking a layout's names where a long video is sampled in chunks, each with its own prompt."""

from collections.abc import Sequence
from dataclasses import replace

from ...layout.matching import check_names, split_by_name
from ...layout.model import Layout
from ...prompt.read import MAX_CHARACTERS, read_prompt
from ...prompt.reading import Reading
from .graph import Graph, running_graph
from .video import sampled_prompts


def unnamed_in_graph(layout: Layout, readings: Sequence[Reading], graph: Graph) -> Layout:
    """The tracks that neither these prompts name, nor any other that the graph samples."""
    named = {track.name for reading in readings for track in split_by_name(layout, reading)[0]}
    if all(track.name in named for track in layout):
        return ()
    texts = sampled_prompts(graph)
    # A lone computed prompt is among the readings. Of several prompts, it may be any.
    if None in texts and len(texts) > 1:
        return ()
    # After "A woman walks", the "she" of the next chunk is that woman, and excuses no other name.
    nouns = {s.noun.text for reading in readings for s in reading.subjects if s.kind == "actor"}
    rivals = tuple(replace(layout[0], name=noun) for noun in sorted(nouns - named))
    for text in filter(None, texts):
        found, _ = split_by_name(layout + rivals, read_prompt(text[:MAX_CHARACTERS]))
        named.update(track.name for track in found)
    return tuple(track for track in layout if track.name not in named)


def check_names_in_graph(
    layout: Layout, readings: Sequence[Reading], graph: Graph | None = None
) -> None:
    """Refuse the names that no prompt has. The graph is by default the running job's."""
    unnamed = unnamed_in_graph(layout, readings, graph or running_graph()[0])
    try:
        # The named ones keep a pronoun from taking one of the others.
        check_names(unnamed and unnamed + split_by_name(layout, readings[0])[0], readings[:1])
    except ValueError as error:
        _, *others = dict.fromkeys(repr(track.name) for track in unnamed)
        also = f" The prompt also lacks {', '.join(others)}." if others else ""
        raise ValueError(f"{error}{also}") from None
