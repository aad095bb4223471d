"""The workflows' files, and their API twins in a real server."""

import json
import re
import subprocess
import sys

import pytest
import requests
import torch
from safetensors.torch import load_file

from motion_guidance.harness.server import JobFailed, serve
from motion_guidance.harness.small_wan_files import is_old_host
from support.small_family_files import put_cogvideox, put_hunyuan, put_ltx, weights_of
from support.small_models import ROOT, SIZES, WORKFLOWS, inputs_of, put_files, save, shrunk
from support.workflow_runs import (
    COGVIDEOX,
    GUIDED,
    NAMES,
    PACK,
    WAN,
    api_file,
    check_guided_video,
    documented_script,
    editor_file,
    saved_frames,
)

PREFIX = "MotionGuidance_"
LTX = "ltx_video_text_to_video"
NOT_DEFAULT = {
    "wan21_counting": {"target": "count", "tau": 0.2, "noise_strength": 0.5},
    COGVIDEOX: {"preset": "cogvideox"},
    LTX: {"cfg": 3},
}
# Nobody publishes this one in a form that ComfyUI reads.
CONVERTED = "cogvideox1.5_5b_t2v.safetensors"
# The host's name for a layer of CogVideoX, and diffusers'. The others are the same in both.
PUBLISHED_NAMES = {
    "blocks": "transformer_blocks",
    "q": "attn1.to_q",
    "k": "attn1.to_k",
    "v": "attn1.to_v",
    "norm_q": "attn1.norm_q",
    "norm_k": "attn1.norm_k",
    "attn_out": "attn1.to_out.0",
    "ff_proj": "ff.net.0.proj",
    "ff_out": "ff.net.2",
    "time_embedding_linear_1": "time_embedding.linear_1",
    "time_embedding_linear_2": "time_embedding.linear_2",
}
A_MISSING_FILE = r"\w+: '[^']+\.safetensors' not in |image - Invalid image file"
FOLDERS = {
    "UNETLoader": "diffusion_models",
    "CheckpointLoaderSimple": "checkpoints",
    "CLIPLoader": "text_encoders",
    "DualCLIPLoader": "text_encoders",
    "VAELoader": "vae",
    "LoraLoaderModelOnly": "loras",
}
needs_cogvideox = pytest.mark.new_host("there is no CogVideoX")
each_workflow = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def schemas(server):
    return server.get("/object_info")


def defaults(schema):
    inputs = schema["input"]["required"] | schema["input"].get("optional", {})
    for name, (_, options) in inputs.items():
        yield name, options.get("default", options.get("options", [""])[0])


def test_the_server_lists_and_serves_every_template(server):
    assert sorted(server.get("/workflow_templates")[PACK]) == NAMES == sorted(GUIDED)
    assert sorted(path.stem for path in WORKFLOWS.glob("api/*.json")) == NAMES
    for name in NAMES:
        assert server.get(f"/api/workflow_templates/{PACK}/{name}.json") == editor_file(name)


@each_workflow
def test_our_nodes_keep_their_defaults(name, schemas):
    changed = {
        widget: node["inputs"][widget]
        for node in api_file(name).values()
        if node["class_type"].startswith(PREFIX)
        for widget, default in defaults(schemas[node["class_type"]])
        if widget in node["inputs"].keys() - {"text", "layout", "length"}
        and not isinstance(node["inputs"][widget], list)
        and node["inputs"][widget] != default
    }
    assert changed == NOT_DEFAULT.get(name, {})


@each_workflow
def test_every_model_file_has_its_download_link(name):
    count = 0
    for node in editor_file(name)["nodes"]:
        files = [
            value
            for value in node.get("widgets_values", [])
            if str(value).endswith(".safetensors") and value != CONVERTED
        ]
        models = node["properties"].get("models", [])
        assert [model["name"] for model in models] == files
        for model in models:
            assert model["url"].startswith("https://huggingface.co/")
            assert model["url"].endswith(f"/{model['name']}")
            assert model["directory"] == FOLDERS[node["type"]]
        count += len(files)
    assert count >= 2


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_cogvideox] * (name == COGVIDEOX)) for name in NAMES]
)
def test_the_server_finds_nothing_wrong_but_missing_files(name, server):
    """The small runs swap the text encoder's loader, so this checks the graph as it is shipped."""
    with pytest.raises(JobFailed) as refusal:
        server.queue(api_file(name))
    nodes = json.loads(str(refusal.value))["node_errors"].values()
    errors = [error["details"] for node in nodes for error in node["errors"]]
    assert errors
    assert not [error for error in errors if not re.match(A_MISSING_FILE, error)]


@pytest.mark.skipif(not is_old_host(), reason="test_editor_workflows.py runs these from the editor")
@pytest.mark.parametrize("name", WAN)
def test_a_wan_twin_runs_to_a_guided_video(name, server):
    graph = shrunk(api_file(name))
    put_files(graph, server.folder)
    check_guided_video(name, server, lambda: server.run(graph))


@pytest.mark.parametrize(
    ("name", "put"),
    [
        pytest.param(COGVIDEOX, put_cogvideox, marks=needs_cogvideox),
        ("hunyuan_video15_text_to_video", put_hunyuan),
    ],
)
def test_another_family_runs_to_a_guided_video(name, put, server):
    graph = api_file(name)
    for node in graph.values():
        node["class_type"] = node["class_type"].replace("DualCLIPLoader", "CLIPLoader")
    put(graph, server.folder / "models")
    check_guided_video(name, server, lambda: server.run(shrunk(graph)))


def test_ltx_video_runs_to_a_guided_video(tmp_path):
    graph = shrunk(api_file(LTX))
    (encoder,) = [node for node in graph.values() if node["class_type"] == "Miniature_TextEncoder"]
    encoder["class_type"] = "MaskingTextEncoder"
    paths = tmp_path / "paths.yaml"
    paths.write_text(json.dumps({"tests": {"custom_nodes": str(ROOT / "tests/custom_nodes")}}))
    with serve("--extra-model-paths-config", str(paths)) as server:
        put_ltx(graph, server.folder / "models")
        check_guided_video(LTX, server, lambda: server.run(graph))


@needs_cogvideox
def test_the_documented_script_converts_cogvideox(tmp_path):
    weights = weights_of("CogVideoX 1.5")
    published = [
        (".".join(PUBLISHED_NAMES.get(part, part) for part in name.split(".")), tensor)
        for name, tensor in weights.items()
    ]
    for shard in range(2):
        save(dict(published[shard::2]), tmp_path / f"transformer/{shard}.safetensors")

    command = [sys.executable, "-c", documented_script("CogVideoX"), "transformer", CONVERTED]
    subprocess.run(command, cwd=tmp_path, check=True)

    torch.testing.assert_close(load_file(tmp_path / CONVERTED), dict(weights), rtol=0, atol=0)


def test_the_documented_script_queues_each_prompt(server, tmp_path):
    script = documented_script("From a script")
    graph = shrunk(api_file("wan21_quick_start"))
    put_files(graph, server.folder)
    inputs_of(graph, "KSampler")[0]["steps"] = 2
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    prompts = {"leaps": "A fox leaps", "race": "Two boats race"}

    command = [sys.executable, "-c", script, server.url, "graph.json", *prompts.values()]
    jobs = subprocess.check_output(command, cwd=tmp_path, text=True).split()

    for job, verb in zip(jobs, prompts, strict=True):
        outputs = server.wait(job)
        assert verb in json.dumps(outputs)
        assert len(saved_frames(server, outputs)) == SIZES["length"]


def test_every_node_has_a_help_page_where_the_editor_looks(server, schemas):
    ours = {key: schema for key, schema in schemas.items() if key.startswith(PREFIX)}
    assert sorted(path.name for path in (ROOT / "web/docs").iterdir()) == sorted(ours)
    for key, schema in ours.items():
        page = requests.get(f"{server.url}/extensions/{PACK}/docs/{key}/en.md", timeout=60)
        assert page.text.startswith(f"# {schema['display_name']}\n")
