"""Each method as an edit of the user's workflow."""

import copy
from collections.abc import Callable, Sequence
from functools import partial

from ...harness import wiring, workflow
from ...harness.server import Graph
from ...harness.workflow import EXTRACT, SEEDS, Schemas, add
from ...layout.formats.text import write_layout
from ...layout.planner.plan import plan
from ...prompt.read import read_prompt
from .jobs import Case
from .settings import Setting

STILLNESS = "static, still picture"


def plain(graph: Graph, case: Case, schemas: Schemas) -> None:
    """The workflow without our guidance nodes."""


def negative(graph: Graph, case: Case, schemas: Schemas) -> None:
    for inputs in workflow.negatives(graph):
        if not isinstance(inputs["text"], str):
            raise ValueError("The negative prompt is wired in. Type it into its encoder.")
        inputs["text"] = ", ".join(filter(None, [inputs["text"], STILLNESS]))


def baseline(method: str, graph: Graph, case: Case, schemas: Schemas) -> None:
    wiring.patch_models(graph, method, "MotionGuidance_Baseline", schemas, method=method)


def amount(graph: Graph, case: Case, schemas: Schemas) -> None:
    wiring.motion_amount(graph, schemas)


def motion_cfg(graph: Graph, case: Case, schemas: Schemas) -> None:
    wiring.motion_cfg(graph, schemas)


def other_words(prompt: str) -> str:
    reading = read_prompt(prompt)
    moving = {word.text.lower() for word in reading.motion_words}
    others = dict.fromkeys(word.text.lower() for word in reading.words)
    if not (words := [word for word in others if word not in moving]):
        raise ValueError(f"{prompt!r} has only motion words, so nonmotion has none to perturb.")
    return ", ".join(words)


def without_motion_words(cases: Sequence[Case]) -> list[str]:
    return [case.prompt for case in cases if not read_prompt(case.prompt).motion_words]


def can_have_boxes(case: Case) -> bool:
    return bool(plan(read_prompt(case.prompt)))


def non_motion(graph: Graph, case: Case, schemas: Schemas) -> None:
    for id in workflow.encoders(graph, "positive"):
        graph[id]["inputs"]["words"] = other_words(case.prompt)
    motion_cfg(graph, case, schemas)


def boxes(graph: Graph, case: Case, schemas: Schemas) -> None:
    layout = layout_of(case)
    wiring.boxes(graph, schemas, **{"layout": layout} if layout else {})


METHODS: dict[str, Callable[[Graph, Case, Schemas], None]] = {
    "plain": plain,
    "negative": negative,
    "interval": partial(baseline, "interval"),
    "cads": partial(baseline, "cads"),
    "amount": amount,
    "motioncfg": motion_cfg,
    "nonmotion": non_motion,
    "boxes": boxes,
    "workflow": plain,
}


def layout_of(case: Case) -> str:
    return write_layout(case.scene.layout) if case.scene and case.scene.layout else ""


def put_case(graph: Graph, case: Case, schemas: Schemas) -> None:
    """The words and boxes that the workflow holds were meant for its own prompt."""
    settings = workflow.take_out_words(graph)
    for id in workflow.encoders(graph, "positive"):
        inputs = settings | graph[id]["inputs"] | {"text": case.prompt, "words": ""}
        add(graph, id, EXTRACT, schemas, **inputs)
    for node in graph.values():
        node["inputs"].update({name: case.seed for name in SEEDS if name in node["inputs"]})
        if node["class_type"] == wiring.BOX_PRIOR:
            node["inputs"]["layout"] = layout_of(case)


def override(graph: Graph, name: str, text: str, schemas: Schemas, own: Sequence[str] = ()) -> None:
    """Set `input` on the method's `own` nodes, or else wherever it is; `node.input` on one node."""
    id, _, widget = name.rpartition(".")
    if name in ("text", *SEEDS):
        raise ValueError(f"The runner sets {name}. Use --prompts, --seed or negative=TEXT.")
    if name == "negative":
        for inputs in workflow.negatives(graph):
            inputs["text"] = text
        return
    # Our guider has a cfg too, but only its model is used.
    places = [graph.keys() & {id}] if id else [graph] if name == "cfg" else [own, graph]
    if not any(workflow.set_input(graph, ids, widget, text, schemas) for ids in places):
        raise ValueError(
            f"No node has an input {name!r} under this method. Check the spelling against the "
            "node, and that the server's pack is up to date."
        )


def graph_for(
    template: Graph,
    setting: Setting,
    case: Case,
    overrides: Sequence[tuple[str, str]],
    schemas: Schemas,
) -> Graph:
    """`overrides` change the workflow under every method, and the setting's inputs come on top."""
    graph = copy.deepcopy(template)
    outputs = graph.keys() - {wire[0] for wire in workflow.wires(graph)}
    if setting.method != "workflow":
        workflow.remove_guidance(graph)
        workflow.keep_only(graph, outputs)
    put_case(graph, case, schemas)
    for name, text in overrides:
        override(graph, name, text, schemas)
    before = {*graph}
    METHODS[setting.method](graph, case, schemas)
    for name, text in setting.inputs:
        override(graph, name, text, schemas, own=[id for id in graph if id not in before])
    return graph
