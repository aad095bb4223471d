"""Changes to shared objects that end with a `with` block, and the error when one cannot be made."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


def host_version() -> str:
    try:
        from comfyui_version import __version__
    except ImportError:
        return "of unknown version"
    return str(__version__)


class HostChanged(RuntimeError):
    """This ComfyUI lacks something that the work at hand relies on."""

    def __init__(self, name: str, purpose: str = "this node") -> None:
        super().__init__(
            f"ComfyUI {host_version()} has no `{name}`, which Motion Guidance needs for {purpose}. "
            "Update the pack, or use a ComfyUI that its README lists. The rest of it still works."
        )


@contextmanager
def replaced(owner: Any, **attributes: Any) -> Iterator[None]:
    """Set attributes on `owner`, then restore them, or uncover those that its class provides.

    Each must exist, since a patch on a name that nothing reads would do nothing, in silence.
    """
    for name in attributes:
        if not hasattr(owner, name):
            raise HostChanged(f"{getattr(owner, '__name__', type(owner).__name__)}.{name}")
    own = {name: vars(owner)[name] for name in attributes if name in vars(owner)}
    vars(owner).update(attributes)
    try:
        yield
    finally:
        for name in attributes:
            del vars(owner)[name]
        vars(owner).update(own)
