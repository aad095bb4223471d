"""What every node checks: its numbers, and whether a failed import is one of our requirements."""

import math
from functools import wraps
from typing import Any

from comfy_api.latest import io

from ..host.compat import naming_host_changes
from ..host.requirements import require_packages


def require_finite(name: str, value: object) -> None:
    """The host's limits let NaN through, and do not apply to a value that comes by wire."""
    for number in value if isinstance(value, list) else [value]:
        if isinstance(number, float) and not math.isfinite(number):
            raise ValueError(
                f"`{name}` is {number}. Give it a finite number, and check the node or script "
                "that computes it."
            )


def checked(node: type[io.ComfyNode]) -> type[io.ComfyNode]:
    """The node as ComfyUI gets it. The host passes every input by name."""

    @wraps(node.execute.__func__)
    def execute(cls: type[io.ComfyNode], *args: Any, **inputs: Any) -> io.NodeOutput:
        for name, value in inputs.items():
            require_finite(name, value)
        try:
            with naming_host_changes():
                return node.execute.__func__(cls, *args, **inputs)
        except ImportError:
            require_packages()
            raise

    return type(node.__name__, (node,), {"execute": classmethod(execute)})
