"""A node's whole description in one call: the host's schema, its search words and its panel."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from comfy_api.latest import io

PANEL_KEY = "motion_guidance_panel"


@dataclass(frozen=True)
class Panel:
    """What the editor draws on a node. `kind` is a key of `PANELS` in web/extension.js."""

    kind: str
    placeholder: str = ""
    """What a report will say, for as long as there is none."""
    height: int = 110


def node_schema(*, aliases: Sequence[str], panel: Panel | None = None, **fields: Any) -> io.Schema:
    """`fields` are those of `io.Schema`, and `aliases` other words that the search knows."""
    schema = io.Schema(**fields)
    # ComfyUI 0.3.75 refuses this as a keyword.
    schema.search_aliases = list(aliases)
    if panel:
        # An input's options are the only part of a schema that carries our own keys to the editor.
        schema.inputs[0].extra_dict[PANEL_KEY] = asdict(panel)
    return schema
