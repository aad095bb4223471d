"""Finding and changing the parts of an API workflow. Changes are made in place."""

import copy
import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from .server import Graph

Schemas = dict[str, Any]
"""A server's `/object_info`."""
Wire = list[Any]

EXTRACT = "MotionGuidance_MotionTokenExtract"
GUIDER = "MotionGuidance_MotionCFGGuider"
WORDS = "MotionGuidance_MotionWords"
MODEL_PATCHES = {
    "MotionGuidance_MotionAmount",
    "MotionGuidance_MotionCFG",
    "MotionGuidance_SyntaxAttentionGuidance",
    "MotionGuidance_Baseline",
}
SEEDS = ("seed", "noise_seed")
PARSERS: dict[str, Any] = {"INT": int, "FLOAT": float, "STRING": str, "COMBO": str}
PARSERS["BOOLEAN"] = lambda text: bool(["false", "true"].index(text.lower()))


def read_workflow(path: Path) -> Graph:
    graph = json.loads(path.read_text(encoding="utf-8-sig"))
    nodes = graph.values() if isinstance(graph, dict) else ()
    if not nodes or not all(isinstance(node, dict) and "class_type" in node for node in nodes):
        raise ValueError(f"{path} is not an API workflow. Save it with File > Export (API).")
    return {id: {key: node[key] for key in ("class_type", "inputs")} for id, node in graph.items()}


def sockets(kind: str, schemas: Schemas, groups: Iterable[str] = ("required", "optional")) -> Any:
    if kind not in schemas:
        raise ValueError(f"The server has no node {kind}. Install or update its pack, and restart.")
    inputs = schemas[kind]["input"]
    return {name: spec for group in groups for name, spec in inputs.get(group, {}).items()}


def add(graph: Graph, id: str, kind: str, schemas: Schemas, **inputs: Any) -> Wire:
    """A node with the server's defaults for the required inputs that are not given."""
    for name, (_, options) in sockets(kind, schemas, ["required"]).items():
        if name not in inputs:
            inputs[name] = options["default"] if "default" in options else options["options"][0]
    graph[id] = {"class_type": kind, "inputs": inputs}
    return [id, 0]


def wires(graph: Graph) -> list[Wire]:
    return [v for node in graph.values() for v in node["inputs"].values() if isinstance(v, list)]


def rewire(graph: Graph, old: Wire, new: Wire) -> None:
    for node in graph.values():
        node["inputs"].update({name: new for name, value in node["inputs"].items() if value == old})


def keep_only(graph: Graph, outputs: Collection[str]) -> None:
    while unused := graph.keys() - {*outputs} - {wire[0] for wire in wires(graph)}:
        for id in unused:
            del graph[id]


def samplers(graph: Graph) -> dict[str, dict[str, Any]]:
    """The inputs of each stock sampler or guider: where a model meets its prompts."""
    found = {
        id: node["inputs"]
        for id, node in graph.items()
        if {"model", "positive", "cfg"} <= node["inputs"].keys()
        or node["class_type"] == "BasicGuider"
    }
    if not found:
        raise ValueError("The workflow has no KSampler, SamplerCustom, CFG Guider or Basic Guider.")
    return found


def positive_of(sampler: dict[str, Any]) -> Wire:
    return sampler.get("positive") or sampler["conditioning"]


def encoders(graph: Graph, role: str) -> set[str]:
    """The text encoders behind the samplers' `positive` or `negative`."""
    found = set()
    for inputs in samplers(graph).values():
        for _ in graph:
            wire = inputs.get(role) or inputs.get("conditioning")
            if not wire or graph[wire[0]]["class_type"] in (EXTRACT, "CLIPTextEncode"):
                break
            inputs = graph[wire[0]]["inputs"]
        if not wire:
            raise ValueError(
                f"The sampler's {role} does not lead back to one CLIP Text Encode or Motion Token "
                "Extract, so its text cannot be set. Use a workflow with one prompt."
            )
        found.add(wire[0])
    return found


def negatives(graph: Graph) -> list[dict[str, Any]]:
    ids = encoders(graph, "negative")
    if ids & encoders(graph, "positive"):
        raise ValueError("The workflow has no negative prompt. Give it its own CLIP Text Encode.")
    return [graph[id]["inputs"] for id in ids]


def remove_guidance(graph: Graph) -> None:
    """What is left is plain CFG."""
    for id, node in list(graph.items()):
        kind, inputs = node["class_type"], node["inputs"]
        if kind in MODEL_PATCHES or kind == GUIDER:
            rewire(graph, [id, int(kind == GUIDER)], inputs["model"])
            if [id, 0] in wires(graph):
                stock = {name: inputs[name] for name in ("model", "positive", "negative", "cfg")}
                graph[id] = {"class_type": "CFGGuider", "inputs": stock}
            else:
                del graph[id]


def take_out_words(graph: Graph) -> dict[str, Any]:
    """Removes Motion Words, and gives the settings that it had."""
    settings = {}
    for id in [id for id, node in graph.items() if node["class_type"] == WORDS]:
        settings = graph.pop(id)["inputs"]
        rewire(graph, [id, 0], settings.pop("clip"))
    return settings


def set_input(graph: Graph, ids: Iterable[str], name: str, text: str, schemas: Schemas) -> bool:
    """Set the widget on those nodes that have it. The host would ignore a name that it lacks."""
    is_set = False
    for node in (graph[id] for id in ids):
        kind, *_ = sockets(node["class_type"], schemas).get(name, [None])
        if parse := PARSERS.get("COMBO" if isinstance(kind, list) else kind):
            try:
                node["inputs"][name], is_set = parse(text), True
            except ValueError:
                raise ValueError(f"{name} takes {kind} values, and {text!r} is not one.") from None
    return is_set


def compute_in(graph: Graph, dtype: str) -> None:
    loaders = [id for id, node in graph.items() if node["class_type"] == "UNETLoader"]
    if not loaders:
        raise ValueError("--dtype needs a workflow with Load Diffusion Model. Leave it out.")
    for id in loaders:
        rewire(graph, [id, 0], [f"{id} dtype", 0])
        inputs = {"model": [id, 0], "dtype": dtype}
        graph[f"{id} dtype"] = {"class_type": "ModelComputeDtype", "inputs": inputs}


def save_only(graph: Graph, files: Collection[str]) -> None:
    """Replace the workflow's outputs by a saved "video", a saved "latent" or both."""
    decoders = [
        (id, node["inputs"]["samples"])
        for id, node in graph.items()
        if "Decode" in node["class_type"]
        and "Audio" not in node["class_type"]
        and "samples" in node["inputs"]
    ]
    if len(decoders) != 1:
        raise ValueError(
            f"The workflow decodes {len(decoders)} clips. Use one with a single VAE Decode."
        )
    ((decoder, latent),) = decoders
    rates = (node["inputs"]["fps"] for node in graph.values() if "fps" in node["inputs"])
    frames = {"images": [decoder, 0], "fps": next(rates, 16)}
    video = {"video": ["benchmark frames", 0], "format": "auto", "codec": "auto"}
    graph["benchmark frames"] = {"class_type": "CreateVideo", "inputs": frames}
    graph[saver("video")] = {"class_type": "SaveVideo", "inputs": video}
    graph[saver("latent")] = {"class_type": "SaveLatent", "inputs": {"samples": latent}}
    keep_only(graph, [saver(file) for file in files])


def saver(file: str) -> str:
    return f"benchmark {file}"


def freshly_named(graph: Graph) -> Graph:
    """A copy to queue. Under an old name the host may save nothing, and report no file."""
    graph = copy.deepcopy(graph)
    for node in graph.values():
        if node["class_type"] in ("SaveVideo", "SaveLatent"):
            node["inputs"]["filename_prefix"] = f"benchmark/{uuid4().hex}"
    return graph


def batch_size(graph: Graph) -> int:
    sizes = (node["inputs"].get("batch_size") for node in graph.values())
    return max((size for size in sizes if isinstance(size, int)), default=1)
