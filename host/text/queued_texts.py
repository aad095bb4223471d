"""The texts in the graph that is running."""

from collections.abc import Iterator

from ..graph.graph import running_graph

# These name words of the prompts, and are no prompts themselves.
OUR_LISTS = ("words", "layout", "name")


def queued_texts() -> Iterator[str]:
    """Every typed text that may be a prompt of another sampler. Outside a job there is none."""
    graph, _ = running_graph()
    for node in graph.nodes:
        for name, value in graph.inputs(node).items():
            if isinstance(value, str) and name not in OUR_LISTS:
                yield value
