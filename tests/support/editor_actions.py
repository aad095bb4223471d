"""What a user does in ComfyUI's editor, for the browser tests."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

# On a loaded machine, a reload of the editor takes most of a minute.
SECONDS = 120
expect.set_options(timeout=1000 * SECONDS)

PROMPT = "A dog runs to the left while a cat jumps"
BUILD = """([nodes, links]) => {
    window.n = {};
    for (const [name, [type, pos, values]] of Object.entries(nodes)) {
        const node = LiteGraph.createNode(type) ?? LiteGraph.createNode(`MotionGuidance_${type}`);
        node.pos = pos;
        node.title = name;
        app.graph.add(node);
        for (const widget of node.widgets ?? []) {
            if (widget.name in values) widget.value = values[widget.name];
        }
        n[name] = node;
    }
    for (const [from, slot, to, input] of links) n[from].connect(slot, n[to], input);
    app.canvas.emitBeforeChange();
    app.canvas.emitAfterChange();
}"""
FIND = """title => [app.rootGraph, ...app.rootGraph.subgraphs.values()]
    .flatMap(graph => graph.nodes).find(node => node.title === title)"""
RESET_VIEW = (
    "app.canvas.ds.scale = 1; app.canvas.ds.offset = [0, 0]; app.canvas.setDirty(true, true)"
)
# Out of sight, where a node costs nothing to paint.
AWAY = (3000, 3000)


def build(page, nodes, links=()):
    """Nodes are title: (type, position, widget values); links (from, slot, to, input)."""
    page.set_default_timeout(1000 * SECONDS)
    page.evaluate(RESET_VIEW)
    page.evaluate(BUILD, [nodes, links])


def on_node(page, title, code, argument=None):
    """Evaluate `code` with `node`, found in any subgraph, and `argument`."""
    script = f"([title, argument]) => {{ const node = ({FIND})(title); return ({code}) }}"
    return page.evaluate(script, [title, argument])


def set_value(page, title, name, value):
    on_node(page, title, f"node.widgets.find(w => w.name === '{name}').value = argument", value)


def job(page):
    return page.evaluate("app.graphToPrompt().then(({output}) => output)")


def inputs_of(page, title):
    """What a run would get."""
    return next(node for node in job(page).values() if node["_meta"]["title"] == title)["inputs"]


def run(page, server):
    with page.expect_response(
        lambda response: response.url.endswith("/prompt") and response.request.method == "POST"
    ) as queued:
        page.evaluate("app.queuePrompt(0)")
    return server.wait(queued.value.json()["prompt_id"])


def into_subgraph(page, *titles, title="host"):
    page.evaluate(
        f"""([titles, title]) => {{
            app.graph.convertToSubgraph(new Set(titles.map({FIND}))).node.title = title;
        }}""",
        [titles, title],
    )


def open_subgraph(page, title="host"):
    on_node(page, title, "void app.canvas.openSubgraph(node.subgraph, node)")
    settle(page)
    page.evaluate(RESET_VIEW)


def settle(page):
    """Two painted frames."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def panel(page, kind):
    return page.locator(f".mg-{kind}:visible")


def drag(page, handle, dx, dy):
    handle.hover()
    # A redraw may replace the handle between finding and measuring it.
    while not (box := handle.bounding_box()):
        handle.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + dx, box["y"] + box["height"] / 2 + dy)
    page.mouse.up()


def wait_for_input(page, title, name, check):
    """The value that a run would get, once `check` accepts it."""
    deadline = time.monotonic() + SECONDS
    while not check(value := inputs_of(page, title)[name]):
        assert time.monotonic() < deadline, f"`{name}` stayed {value!r}"
        page.wait_for_timeout(30)
    return value


@contextmanager
def editing(page, title, name):
    """The block must change this input. The list that it is given then holds the new value."""
    before, after = inputs_of(page, title)[name], []
    yield after
    after.append(wait_for_input(page, title, name, lambda value: value != before))


def undo(page):
    """The editor reads each key on its next frame, so a shortcut must last several frames."""
    frame = "new Promise(requestAnimationFrame)"
    tracker = "app.extensionManager.workflow.activeWorkflow.changeTracker"
    for key in ("Control", "z"):
        page.keyboard.down(key)
        page.evaluate(frame)
    page.wait_for_function(f"!{tracker}._restoringState")
    for key in ("z", "Control"):
        page.keyboard.up(key)
