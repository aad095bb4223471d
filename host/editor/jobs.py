"""A job of the host's queue, as far as reports need it."""

from dataclasses import dataclass, field
from typing import Any

from comfy_execution.graph_utils import is_link


@dataclass
class Job:
    graph: dict[str, Any]
    workflow: str | None = None
    """The workflow's id, if the editor queued it."""
    _signatures: dict[str, int] = field(default_factory=dict)

    def class_of(self, node: str) -> str:
        """A node that a loop made while running is not in the graph."""
        return self.graph.get(node, {}).get("class_type", "Node")

    def signature(self, node: str) -> int:
        """Equal in two jobs if the node and all that feeds it have the same settings."""
        if node not in self._signatures:
            self._signatures[node] = 0  # Ends a cycle, which a lazy input can hide from the host.
            inputs = self.graph.get(node, {}).get("inputs", {})
            values = [
                (name, (self.signature(value[0]), value[1]) if is_link(value) else value)
                for name, value in sorted(inputs.items())
            ]
            self._signatures[node] = hash((self.class_of(node), repr(values)))
        return self._signatures[node]


def find_job(server: Any, job_id: str) -> Job:
    """Running or finished. One that has left the history is empty."""
    running, _ = server.prompt_queue.get_current_queue_volatile()
    items = [item for item in running if item[1] == job_id] or [
        record["prompt"] for record in server.prompt_queue.get_history(job_id).values()
    ]
    match items:
        case [(_, _, graph, {"extra_pnginfo": {"workflow": {"id": str(workflow)}}}, *_)]:
            return Job(graph, workflow)
        case [(_, _, graph, *_)]:
            return Job(graph)
    return Job({})
