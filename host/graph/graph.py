"""A job's graph, and those of its values that follow from its widgets alone."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from ...layout.framing import Picture
from ...layout.model import Size
from ..compat import host, spared
from .files import loaded_picture
from .resizes import RESIZES

Nodes = Mapping[str, Mapping[str, Any]]
"""As in the API: by id, a `class_type` and `inputs`."""
LARGEST = 16384
"""The host's limit on a side and on a length."""
PICTURE_INPUTS = ("image", "images", "input")
ARITHMETIC = ("ComfyMathExpression", "ComfyNumberConvert", "ResolutionSelector")
"""The host's nodes that only turn settings into numbers, and so can be asked at any time."""


class Link(NamedTuple):
    """One output of one node."""

    node: str
    slot: int


class Graph:
    """Follows links, and works out numbers, text and the geometry of pictures on the way.

    What only a run can tell is None. With `guess`, such a picture is taken to have that size.
    """

    def __init__(self, nodes: Nodes, guess: Size | None = None) -> None:
        self.nodes, self.guess = nodes, guess
        self._outputs: dict[str, tuple[Any, ...]] = {}

    def kind(self, node: str) -> str:
        return str(self.nodes.get(node, {}).get("class_type"))

    def inputs(self, node: str) -> Mapping[str, Any]:
        return self.nodes.get(node, {}).get("inputs", {})

    def link(self, node: str, name: str) -> Link | None:
        value = self.inputs(node).get(name)
        return Link(*value) if value and host.is_link(value) else None

    def value(self, node: str, name: str) -> Any:
        if not (link := self.link(node, name)):
            return self.inputs(node).get(name)
        if link.node not in self._outputs:
            self._outputs[link.node] = ()  # Ends a cycle.
            try:
                self._outputs[link.node] = self._evaluate(link.node)
            except Exception:  # A setting that is unknown, or that the node itself will refuse.
                return None
        return dict(enumerate(self._outputs[link.node])).get(link.slot)

    def picture(self, node: str, name: str) -> Picture | None:
        if isinstance(value := self.value(node, name), Picture):
            return value
        return self.guess and Picture(self.guess, is_guess=True)

    def picture_into(self, node: str) -> Picture | None:
        """The picture that a node works on."""
        name = next((name for name in PICTURE_INPUTS if self.link(node, name)), None)
        return self.picture(node, name) if name else None

    def upstream(self, node: str, through: Collection[str] | None = None) -> list[str]:
        """The node and what feeds it, by all inputs or by these, nearest first."""
        found, seen = [node], {node}
        for current in found:
            names = self.inputs(current) if through is None else through
            if self.kind(current) == "ComfySwitchNode":
                names = self._switched(current)
            for link in filter(None, (self.link(current, name) for name in names)):
                if link.node not in seen:
                    seen.add(link.node)
                    found.append(link.node)
        return found

    def downstream(self, node: str) -> list[str]:
        """The node and what it feeds, nearest first."""
        found, seen = [node], {node}
        for current in found:
            found += (fed := [other for other in self._feeds.get(current, ()) if other not in seen])
            seen.update(fed)
        return found

    @cached_property
    def _feeds(self) -> dict[str, dict[str, None]]:
        feeds: dict[str, dict[str, None]] = {}
        for node in sorted(self.nodes):
            for link in filter(None, (self.link(node, name) for name in self.inputs(node))):
                feeds.setdefault(link.node, {})[node] = None
        return feeds

    def _switched(self, node: str) -> tuple[str, ...]:
        """The inputs that a Switch may pass on."""
        switch = self.value(node, "switch")
        return ("on_true", "on_false") if switch is None else (f"on_{bool(switch)}".lower(),)

    def _evaluate(self, node: str) -> tuple[Any, ...]:
        kind = self.kind(node)
        if kind == "ComfySwitchNode":
            (chosen,) = self._switched(node)
            return (self.value(node, chosen),)
        if kind.startswith("Primitive") or kind.endswith("Constant"):
            return (self.value(node, "value"),)
        if kind in ARITHMETIC:
            return tuple(host.NODE_CLASS_MAPPINGS[kind].execute(**self._settings(node)).args)
        if kind in ("LoadImage", "LoadImageOutput"):
            return (loaded_picture(self.value(node, "image")),)
        if kind == "EmptyImage":
            return _if_real(Picture((self.value(node, "width"), self.value(node, "height"))))[:1]
        if kind == "GetImageSize" and (picture := self.picture_into(node)):
            return picture.size
        if kind in RESIZES and (picture := self.picture_into(node)):
            return _if_real(RESIZES[kind](picture, self._settings(node)))
        return ()

    def _settings(self, node: str) -> dict[str, Any]:
        """The inputs as the node gets them: `values.a` is nested in `values`."""
        settings: dict[str, Any] = {}
        for name in sorted(self.inputs(node), key=len):
            if (value := self.value(node, name)) is None:
                continue
            group, dot, key = name.partition(".")
            if dot and not isinstance(settings.get(group), dict):
                settings[group] = {group: settings[group]} if group in settings else {}
            (settings[group] if dot else settings)[key or name] = value
        return settings


def _if_real(picture: Picture | None) -> tuple[Any, ...]:
    """The picture, and then its width and height as KJNodes' Resize Image gives them out."""
    is_real = picture and all(1 <= side <= LARGEST for side in picture.size)
    return (picture, *picture.size) if picture and is_real else ()


@spared((Graph({}), ""))
def running_graph() -> tuple[Graph, str]:
    """The job's graph, and the running node's id in it. Outside a job the graph is empty."""
    if not (context := host.get_executing_context()):
        return Graph({}), ""
    job = host.get_progress_state().dynprompt
    return Graph(job.get_original_prompt()), job.get_real_node_id(context.node_id)
