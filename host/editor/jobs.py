"""A job of the host's queue, as far as reports need it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..compat import host

Signature = int
"""Equal for two nodes, of any ids and jobs, if they and all that feeds them have equal settings."""


class Job:
    """The nodes that a job's outputs need, each with its signature."""

    def __init__(self, item: Sequence[Any]) -> None:
        """`item` is an entry of the host's queue or history."""
        _, self.id, self.graph, _, outputs = item[:5]
        self.signatures: dict[str, Signature] = {}
        for node in self.upstream(outputs):
            values = [
                (name, (self.signatures.get(value[0]), value[1]) if host.is_link(value) else value)
                for name, value in sorted(self.graph[node]["inputs"].items())
            ]
            self.signatures[node] = hash((self.class_of(node), repr(values)))

    def class_of(self, node: str) -> str:
        return str(self.graph[node]["class_type"])

    def sources(self, node: str) -> list[str]:
        return [value[0] for value in self.graph[node]["inputs"].values() if host.is_link(value)]

    def upstream(self, nodes: Iterable[str], avoiding: Iterable[str] = ()) -> Iterator[str]:
        """These nodes and all that feeds them, each after its sources."""
        seen = set(avoiding)
        stack = [(node, False) for node in sorted(nodes, reverse=True)]
        while stack:
            node, is_fed = stack.pop()
            if is_fed:
                yield node
            elif node in self.graph and node not in seen:
                seen.add(node)
                stack += [(node, True), *((source, False) for source in self.sources(node))]

    def downstream(self, node: str) -> set[str]:
        """This node and all that it feeds."""
        fed = {node}
        for other in self.signatures:
            if not fed.isdisjoint(self.sources(other)):
                fed.add(other)
        return fed
