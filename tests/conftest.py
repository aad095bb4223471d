import pytest
from hypothesis import settings

from motion_guidance.harness.in_process import import_host
from motion_guidance.harness.small_wan_files import is_old_host

import_host()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "new_host(reason): what ComfyUI 0.3.75 lacks for this test")
    config.addinivalue_line("markers", "newest_editor: `make test` repeats it on that editor")


def pytest_runtest_setup(item):
    if is_old_host() and (mark := item.get_closest_marker("new_host")):
        pytest.skip(f"Needs ComfyUI 0.30: in this one, {mark.args[0]}.")


@pytest.fixture(scope="session")
def clip():
    from motion_guidance.miniature.text_encoder import load_clip

    return load_clip()


@pytest.fixture(scope="session")
def server():
    from motion_guidance.harness.server import serve

    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from motion_guidance.harness.browser import chromium

    with chromium() as running:
        yield running


@pytest.fixture(scope="session", params=["classic", "vue"])
def open_editor(request, browser, server):
    from motion_guidance.harness.browser import editor

    with editor(browser, server, vue=request.param == "vue") as page:
        yield page


@pytest.fixture
def page(open_editor):
    """The editor with an empty graph. It takes seconds to start, so tests share it."""
    from motion_guidance.harness.browser import clear

    clear(open_editor)
    return open_editor


@pytest.fixture
def unpainted(open_editor):
    """Painting the canvas without a GPU costs more than most runs."""
    open_editor.evaluate("app.canvas.pause_rendering = true")
    yield open_editor
    open_editor.evaluate("app.canvas.pause_rendering = false")
