"""The workflows' files, and their API twins in a real server."""

import json
import re
import subprocess
import sys

import pytest
import requests
import torch
from safetensors.torch import load_file

from motion_guidance.harness.random_families import random_model
from motion_guidance.harness.stand_ins import jobs
from support.small_models import ROOT, SIZES, WORKFLOWS, inputs_of, put_files, save, shrunk
from support.workflow_runs import (
    GUIDED,
    NAMES,
    PACK,
    SIDE_BY_SIDE,
    SWEEP,
    api_file,
    documented_script,
    editor_file,
    problems_beside_missing_files,
    saved_frames,
)

PREFIX = "MotionGuidance_"
COGVIDEOX = "cogvideox15_text_to_video"
LTX_23, H3 = "ltx23_image_to_video", "minimax_h3_image_to_video"
NOT_DEFAULT = {
    "wan21_counting": {"target": "count", "tau": 0.2, "noise_strength": 0.5},
    COGVIDEOX: {"preset": "cogvideox"},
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
# By the input that names the file.
FOLDERS = {
    "unet_name": "diffusion_models",
    "ckpt_name": "checkpoints",
    "clip_name": "text_encoders",
    "text_encoder": "text_encoders",
    "vae_name": "vae",
    "lora_name": "loras",
    "model_name": "latent_upscale_models",
}
needs_new_host = pytest.mark.new_host("this family is missing")
each_workflow = pytest.mark.parametrize("name", NAMES)
each_loadable_workflow = pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[needs_new_host] * (name in (COGVIDEOX, LTX_23, H3)))
        for name in NAMES
    ],
)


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
        if widget in node["inputs"].keys() - {"text", "layout", *SIZES}
        and not isinstance(node["inputs"][widget], list)
        and node["inputs"][widget] != default
    }
    assert changed == NOT_DEFAULT.get(name, {})


@each_workflow
def test_every_model_file_has_its_download_link(name):
    count, job = 0, api_file(name)
    for node in editor_file(name)["nodes"]:
        files = {
            value: FOLDERS[widget.rstrip("12")]
            for widget, value in job.get(str(node["id"]), {}).get("inputs", {}).items()
            if str(value).endswith(".safetensors") and value != CONVERTED
        }
        models = node["properties"].get("models", [])
        assert {model["name"]: model["directory"] for model in models} == files
        for model in models:
            assert model["url"].startswith("https://huggingface.co/")
            assert model["url"].endswith(f"/{model['name']}")
        count += len(files)
    assert count >= 2


@each_workflow
def test_box_prior_has_the_clips_size(name):
    nodes = [node["inputs"] for node in api_file(name).values() if "length" in node["inputs"]]
    assert len({tuple(inputs[side] for side in SIZES) for inputs in nodes}) == 1


@pytest.mark.parametrize("name", ["wan21_counting", "wan21_six_nodes"])
def test_the_papers_tau_has_a_shift_at_which_it_covers_enough_noise(name):
    (sampling,) = inputs_of(api_file(name), "ModelSamplingSD3")
    assert 3 <= sampling["shift"] <= 5


@each_loadable_workflow
def test_the_server_finds_nothing_wrong_but_missing_files(name, server):
    """The small runs swap loaders, so this checks the graph as it is shipped."""
    assert not problems_beside_missing_files(server, api_file(name))


@each_loadable_workflow
def test_it_runs_to_a_guided_video(name, server, schemas):
    """Wan's models are small files for the host's own loaders, and the others are stand-ins."""
    if name.startswith("wan"):
        job, sizes = shrunk(api_file(name)), SIZES
        put_files(job, server.folder)
    else:
        job, sizes = jobs.small_job(api_file(name), schemas), jobs.SIZES
    before = len(server.log())
    frames = saved_frames(server, server.run(job))
    log = server.log()[before:]

    # CogVideoX drops its padding frame, and H3 rounds a length up.
    assert len(frames) == sizes["length"] + {COGVIDEOX: -4, H3: 8}.get(name, 0)
    height, width, _ = frames[0].shape
    if name in (SIDE_BY_SIDE, SWEEP):
        assert width >= 2 * sizes["width"]
    else:
        scale = 2 if name == LTX_23 else 1
        assert (height, width) == (scale * sizes["height"], scale * sizes["width"])
    assert frames[-1].std() > 1, "a flat frame, as NaN gives"
    assert "lora key not loaded" not in log
    for method, words in GUIDED[name].items():
        reports = re.findall(rf"{method}: .*\b[1-9]\d* of \d+ steps guided.*", log)
        assert len(reports) >= (3 if name == SWEEP else 1), log
        assert set(words.split()) <= set(re.findall(r"\w+", reports[0]))


@needs_new_host
def test_the_documented_script_converts_cogvideox(tmp_path):
    weights = random_model("CogVideoX 1.5").model.diffusion_model.state_dict()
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
    before = len(server.log())
    queued = subprocess.check_output(command, cwd=tmp_path, text=True).split()

    for job, verb in zip(queued, prompts, strict=True):
        assert len(saved_frames(server, server.wait(job))) == SIZES["length"]
        assert re.search(rf"Motion Amount: .*\b{verb}\b", server.log()[before:])


def test_every_node_has_a_help_page_where_the_editor_looks(server, schemas):
    ours = {key: schema for key, schema in schemas.items() if key.startswith(PREFIX)}
    assert sorted(path.name for path in (ROOT / "web/docs").iterdir()) == sorted(ours)
    for key, schema in ours.items():
        page = requests.get(f"{server.url}/extensions/{PACK}/docs/{key}/en.md", timeout=60)
        assert page.text.startswith(f"# {schema['display_name']}\n")
