"""Rewrites a job in the API's form to run on the stand-ins. Its sampling is left as it was."""

import copy
from typing import Any

from ..server import Graph
from ..workflow import Schemas, keep_only

SIZES = {"width": 128, "height": 64, "length": 17}
# By the last part of an input's name.
SMALL = {
    **SIZES,
    "frames_number": SIZES["length"],
    "longer_size": SIZES["width"],
    "shorter_size": SIZES["height"],
    "largest_size": SIZES["width"],
}
# Nodes that need a file or a network of their own. Their outputs come from stand-ins.
REPLACED = {
    *("UNETLoader", "CheckpointLoaderSimple", "VAELoader", "LTXVAudioVAELoader"),
    *("CLIPLoader", "DualCLIPLoader", "LTXAVTextEncoderLoader", "ModelPatchLoader"),
    *("LoadImage", "LoadVideo", "LoadAudio", "RecordAudio", "Painter"),
    *("CLIPVisionEncode", "AudioEncoderEncode", "SAM3_Detect", "SCAIL2ColoredMask", "MoGeRender"),
    # The last node of the templates' depth estimator.
    "ImageInvert",
}
# Nodes that are skipped, with the input that takes the place of each output.
SKIPPED = {
    "LoraLoaderModelOnly": ["model"],
    "LoraLoader": ["model", "clip"],
    "TextGenerateLTX2Prompt": ["prompt"],
}


def is_link(value: Any) -> bool:
    return isinstance(value, list)


def described(job: Graph, key: str) -> str:
    """A node's class and the files that it and its loaders name, which choose its stand-in."""
    node = job[key]
    values = node["inputs"].values()
    loaders = [v[0] for v in values if is_link(v) and "Loader" in job[v[0]]["class_type"]]
    words = [value for value in values if isinstance(value, str)]
    return " ".join([node["class_type"], *words, *(described(job, each) for each in loaders)])


def lighter(node: dict[str, Any]) -> dict[str, Any]:
    """A copy, or what does the same job without a network or at a small size."""
    inputs = node["inputs"]
    if node["class_type"] == "LTXVLatentUpsampler":
        inputs = {"samples": inputs["samples"], "upscale_method": "nearest-exact", "scale_by": 2}
        return {"class_type": "LatentUpscaleBy", "inputs": inputs}
    if node["class_type"] == "RepeatImageBatch":
        return {**node, "inputs": {**inputs, "amount": SIZES["length"]}}
    if node["class_type"] == "VOIDWarpedNoiseSource":
        return {"class_type": "RandomNoise", "inputs": {"noise_seed": 0}}
    return copy.deepcopy(node)


def small_job(job: Graph, schemas: Schemas) -> Graph:
    stand_ins: Graph = {}

    def rewired(value: Any) -> Any:
        if not is_link(value):
            return value
        key, slot = value
        kind = job[key]["class_type"]
        if kind in SKIPPED:
            return rewired(job[key]["inputs"][SKIPPED[kind][slot]])
        if kind not in REPLACED:
            return value
        output = schemas[kind]["output"][slot]
        inputs = {"name": described(job, key)}
        stand_ins[f"{key}.{slot}"] = {"class_type": f"StandIn_{output}", "inputs": inputs}
        return [f"{key}.{slot}", 0]

    small = {
        key: lighter(node)
        for key, node in job.items()
        if node["class_type"] not in REPLACED | SKIPPED.keys()
    }
    for node in small.values():
        for name, value in node["inputs"].items():
            size = SMALL.get(name.rpartition(".")[2])
            is_large = size and (is_link(value) or value > size)
            node["inputs"][name] = size if is_large else rewired(value)
    return small | stand_ins


def with_digests(job: Graph) -> Graph:
    """The job with a digest of each decoded clip that it keeps, as its only outputs."""
    job = dict(job)
    ends = ("Save", "CreateVideo")
    keep_only(job, [key for key, node in job.items() if node["class_type"].startswith(ends)])
    digests: Graph = {
        f"{key}.digest": {"class_type": "StandIn_Digest", "inputs": {"images": [key, 0]}}
        for key, node in job.items()
        if node["class_type"] in ("VAEDecode", "VAEDecodeTiled")
    }
    job |= digests
    keep_only(job, digests)
    return job
