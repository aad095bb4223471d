"""How long the editor's routes and panels take, on an input and on ten times that input."""

import json
import math
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from playwright.sync_api import Page

from ..harness.browser import chromium, editor
from ..harness.server import serve
from ..host.editor.endpoints.boxes import read_boxes, write_boxes
from ..host.editor.endpoints.schedule import plot
from ..host.editor.endpoints.words import highlight, toggle
from ..host.editor.routes import answer
from ..layout.formats.text import as_data, write_layout
from ..layout.model import Box, Keyframe, Track

SENTENCE = "A brown dog runs to the left while two cats jump over a fence in the morning light. "
REPEATS = 9
ADD = """type => {
    app.graph.clear();
    window.node = app.graph.add(LiteGraph.createNode(`MotionGuidance_${type}`));
    node.pos = [100, 150];
    app.canvas.ds.reset();
}"""
# From the end of the route's answer to the end of the browser's layout.
REDRAW = """text => new Promise(done => {
    const panel = node.widgets.at(-1).element;
    performance.clearResourceTimings();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        panel.querySelector(".mg-text, .mg-frame").scrollHeight;
        const now = performance.now();
        setTimeout(() => {
            const asked = performance.getEntriesByType("resource");
            done(now - asked.findLast(({name}) => name.includes("/motion_guidance/")).responseEnd);
        }, 50);
    }).observe(panel, {childList: true, subtree: true});
    node.widgets[0].value = text;
})"""
TIME_MOVES = """() => {
    const frame = document.querySelector(".mg-frame");
    let start;
    window.moves = [];
    frame.parentNode.addEventListener("pointermove", () => start = performance.now(), true);
    frame.parentNode.addEventListener("pointermove", () => {
        frame.scrollHeight;
        moves.push(performance.now() - start);
    });
}"""


def prompt_of(scale: int) -> str:
    return SENTENCE * 6 * scale


def layout_of(scale: int) -> tuple[Track, ...]:
    """Three boxes, or thirty, with a keyframe in each of 81 frames."""

    def keyframe(track: int, frame: int) -> Keyframe:
        return Keyframe(frame / 80, Box(0.3 + 0.3 * math.sin(track + frame / 9), 0.3, 0.3, 0.3))

    return tuple(
        Track(f"dog {track}", tuple(keyframe(track, frame) for frame in range(81)))
        for track in range(3 * scale)
    )


def route_times(scale: int) -> dict[str, float]:
    def timed(route: Callable[..., object], **fields: Any) -> float:
        body, times = json.dumps(fields).encode(), []
        for _ in range(REPEATS):
            start = time.process_time()
            assert answer(route, body).status == 200
            times.append(time.process_time() - start)
        return 1000 * median(times)

    prompt, layout = {"text": prompt_of(scale)}, layout_of(scale)
    canvas = {"width": 832, "height": 480, "prompt": prompt}
    levels = [1 - step / (30 * scale) for step in range(30 * scale + 1)]
    return {
        "highlight": timed(highlight, prompt=prompt),
        "toggle": timed(toggle, prompt=prompt, span=[12, 16]),
        "read_boxes, planning": timed(read_boxes, layout="", **canvas),
        "read_boxes": timed(read_boxes, layout=write_layout(layout), **canvas),
        "write_boxes": timed(write_boxes, tracks=as_data(layout)),
        "plot": timed(plot, tau=0.1, omega=6, levels=levels),
    }


def panel_times(page: Page, scale: int) -> dict[str, float]:
    def redraw(kind: str, text: str) -> float:
        page.evaluate(ADD, kind)
        page.wait_for_selector(".mg-message:not(:empty)")
        return median(page.evaluate(REDRAW, text + " " * typed) for typed in range(REPEATS))

    times = {
        "draw the words": redraw("MotionTokenExtract", prompt_of(scale)),
        "draw the boxes": redraw("BoxPrior", write_layout(layout_of(scale))),
    }
    page.locator(".mg-selected").hover()
    page.mouse.down()
    page.evaluate(TIME_MOVES)
    page.mouse.move(200, 550, steps=REPEATS)
    page.mouse.up()
    return {**times, "one move of a drag": median(page.evaluate("moves"))}


def main() -> None:
    with serve() as server, chromium() as browser, editor(browser, server) as page:
        small, large = (panel_times(page, scale) for scale in (1, 10))
    small, large = route_times(1) | small, route_times(10) | large
    print("| Work | Small | Ten times |\n|---|---|---|")
    for name in small:
        print(f"| {name} | {small[name]:.1f} ms | {large[name]:.1f} ms |")
