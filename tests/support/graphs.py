"""Graphs in the API's form."""

from contextlib import contextmanager
from unittest.mock import patch

from comfy_execution.graph import DynamicPrompt
from comfy_execution.progress import get_progress_state
from comfy_execution.utils import CurrentNodeContext


def node(class_type, **inputs):
    return {"class_type": class_type, "inputs": inputs}


@contextmanager
def running(graph, node_id):
    """As the host sets things up while it runs this node of a job."""
    with (
        patch.object(get_progress_state(), "dynprompt", DynamicPrompt(graph)),
        CurrentNodeContext("job", node_id),
    ):
        yield
