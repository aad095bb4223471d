"""The texts in the graph that is running."""

from collections.abc import Iterator

from ..editor.reports import running_job

# These name words of the prompts, and are no prompts themselves.
OUR_LISTS = ("words", "layout", "name")


def queued_texts() -> Iterator[str]:
    """Every typed text that may be a prompt of another sampler. Outside a job there is none."""
    if job := running_job():
        for node in job.graph.values():
            for name, value in node.get("inputs", {}).items():
                if isinstance(value, str) and name not in OUR_LISTS:
                    yield value
