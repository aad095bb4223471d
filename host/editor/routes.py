"""Routes on the host's server, for the editor's panels and help pages."""

import asyncio
import json
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from aiohttp import web
from pydantic import ValidationError, validate_call

from ..compat import host, spared
from ..requirements import require_packages

PREFIX = "/motion_guidance"
MAX_BYTES = 8_000_000
PACK = Path(__file__).parents[2]


@spared(None)
def running_server() -> Any:
    """None where a script loads the nodes by themselves."""
    return getattr(host.PromptServer, "instance", None) if "server" in sys.modules else None


def add_routes(*functions: Callable[..., object]) -> None:
    """POST to a function's name calls it with the body's fields, checked against its types."""
    if server := running_server():
        for function in functions:
            server.routes.post(f"{PREFIX}/{function.__name__}")(_handler(function))


def add_help_fallbacks() -> None:
    """Serve each English page where the editor looks when it finds none in the user's language."""
    if server := running_server():
        # The editor cuts the folder's name at a dot or an @. Braces would not parse as a route.
        pack = re.split("[.@{}]", PACK.name)[0]
        for page in PACK.glob("web/docs/*/en.md"):
            server.routes.get(f"/extensions/{pack}/docs/{page.parent.name}.md")(
                partial(_send, page)
            )


async def _send(page: Path, _: web.Request) -> web.FileResponse:
    return web.FileResponse(page)


def _handler(function: Callable[..., object]) -> Callable[[web.Request], Any]:
    async def handle(request: web.Request) -> web.Response:
        try:
            body = await request.clone(client_max_size=MAX_BYTES).read()
        except web.HTTPRequestEntityTooLarge:
            error = f"The editor reads at most {MAX_BYTES // 10**6} MB. Shorten the text."
            return web.json_response({"error": error}, status=413)
        return await asyncio.to_thread(answer, function, body)

    return handle


@cache
def _checked(function: Callable[..., object]) -> Callable[..., object]:
    """Built on first use, to keep it out of the start of ComfyUI."""
    return validate_call(function)


def answer(function: Callable[..., object], body: bytes) -> web.Response:
    try:
        require_packages()
        fields = json.loads(body)
        if not isinstance(fields, dict):
            raise ValueError("The request must be a JSON object.")
        return web.json_response(_checked(function)(**fields))
    except ValidationError as error:
        first = error.errors()[0]
        message = f"`{'.'.join(map(str, first['loc']))}`: {first['msg']}."
    except (ValueError, RecursionError, ModuleNotFoundError) as error:
        message = str(error)
    return web.json_response({"error": message}, status=400)
