"""The runner against a real server."""

import json
import re
import shlex
import socket
import subprocess
import sys
from dataclasses import dataclass, field
from xml.etree import ElementTree

import pytest
import torch
import transformers
from PIL import Image
from tokenizers.pre_tokenizers import ByteLevel

from motion_guidance.benchmarks.effect_tables import MOTION
from motion_guidance.benchmarks.effects import job as fixed_job
from motion_guidance.benchmarks.runner import engine, video_metrics
from motion_guidance.benchmarks.runner.command import main
from motion_guidance.benchmarks.runner.jobs import Case, Job, Metric
from motion_guidance.benchmarks.runner.methods import graph_for
from motion_guidance.benchmarks.runner.miniature import EXACT, scene_cases
from motion_guidance.benchmarks.runner.settings import parse_settings
from motion_guidance.benchmarks.runner.store import Store
from motion_guidance.harness import workflow
from motion_guidance.harness.server import Client, JobFailed
from support.small_models import ROOT, WORKFLOWS, put_files, read, shrunk

MARKUP = "<script>alert(1)</script> $x^$ | & a dog runs"


@pytest.fixture(scope="module")
def schemas(server):
    return server.get("/object_info")


@pytest.fixture(scope="module")
def networks(tmp_path_factory):
    """Folders with a small random CLIP and DINOv2."""
    clip, dino = (tmp_path_factory.mktemp(name) for name in ("clip", "dino"))
    letters = sorted(ByteLevel.alphabet())
    tokens = [*letters, *(f"{letter}</w>" for letter in letters)]
    vocabulary = {t: i for i, t in enumerate([*tokens, "<|startoftext|>", "<|endoftext|>"])}
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = {**sizes, "vocab_size": 514, "bos_token_id": 512, "eos_token_id": 513}
    torch.manual_seed(0)
    config = transformers.CLIPConfig(text_config=text, vision_config=sizes)
    transformers.CLIPModel(config).save_pretrained(clip)
    tokenizer = transformers.CLIPTokenizer(vocabulary, [])
    transformers.CLIPProcessor(transformers.CLIPImageProcessor(), tokenizer).save_pretrained(clip)
    transformers.Dinov2Model(transformers.Dinov2Config(**sizes)).save_pretrained(dino)
    transformers.BitImageProcessor().save_pretrained(dino)
    return str(clip), str(dino)


def graph(name, text, schemas, overrides=()):
    template = workflow.read_workflow(name)
    workflow.save_only(template, ["latent"])
    (setting,) = parse_settings(text)
    return graph_for(template, setting, Case("a fox jumps", 5), overrides, schemas)


def inputs_of(graph, kind):
    return [node["inputs"] for node in graph.values() if node["class_type"].endswith(kind)]


def test_the_documented_command_runs_from_a_plain_python(server, networks, tmp_path):
    page = (ROOT / "docs/runner.md").read_text(encoding="utf-8")
    command = re.search(r"^python (custom_nodes.*)", page, re.MULTILINE)[1]
    small = shrunk(read(WORKFLOWS / "api/wan21_quick_start.json"))
    put_files(small, server.folder)
    (tmp_path / "small.json").write_text(json.dumps(small))
    words = [
        *shlex.split(command.replace("127.0.0.1:8188", server.url.removeprefix("http://"))),
        *("--workflow", tmp_path / "small.json", "--limit", "2", "--out", tmp_path),
        *("--clip-model", networks[0], "--dino-model", networks[1], "--set", "length=5"),
    ]
    assert server.url == f"http://{words[2]}"
    subprocess.run([sys.executable, "-E", *words], cwd=server.folder, check=True)

    scores = read(tmp_path / "scores.json")["scores"]
    assert [score["seed"] for score in scores] == [1000] * 4 + [1001] * 4
    for name in ("flow", "ssim", "dino", "clip"):
        assert len({score[name] for score in scores}) == 8
    videos = re.findall(r'<video src="(.*?)"', (tmp_path / "index.html").read_text("utf-8"))
    assert len({(tmp_path / video).read_bytes() for video in videos}) == 8
    assert (tmp_path / "table.md").read_text("utf-8").count("±") == 1 + 4 * 4 + 3 * 4


def test_the_networks_see_change_and_the_prompt(networks):
    dark, bright = (Image.new("RGB", (32, 32), colour) for colour in ("navy", "yellow"))
    change = video_metrics.dino_change(networks[1])
    assert abs(change([dark, dark], "")) < 1e-6 < change([dark, bright], "") / 100
    alignment = video_metrics.clip_alignment(networks[0])
    assert alignment([dark], "a dog") != alignment([dark], "a cat " * 200)
    each = [alignment([frame], "a dog") for frame in (dark, bright)]
    assert alignment([dark, bright], "a dog") == pytest.approx(sum(each) / 2, abs=1e-5)


@dataclass(frozen=True)
class Counting(Client):
    sent: list = field(default_factory=list)

    def queue(self, graph):
        self.sent.append(graph)
        return super().queue(graph)


def miniature_rows(schemas, texts, count=2, steps="2"):
    template = workflow.read_workflow(ROOT / "miniature/workflows/plain.json")
    workflow.save_only(template, ["latent"])
    workflow.compute_in(template, "fp32")
    overrides = [("steps", steps), ("batch_size", "2")]
    return {
        setting.label: [
            Job(graph_for(template, setting, case, overrides, schemas), case)
            for case in scene_cases("free", 1000, count)
        ]
        for text in texts
        for setting in parse_settings(text)
    }


def test_a_stopped_run_resumes_and_other_settings_are_not_reused(server, schemas, tmp_path):
    rows, store = miniature_rows(schemas, ["plain:cfg=2,4"]), Store(tmp_path)

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine.run([server], rows, [Metric("stop", "latent", interrupt)], store)
    assert engine.finished_rows(rows, store) == {label: [] for label in rows}

    first, second = Counting(server.url), Counting(server.url)
    engine.run([first, second], rows, [EXACT], store)
    assert sorted([len(first.sent), len(second.sent)]) == [1, 2]
    assert [len(scores) for scores in engine.scores_of(rows, [EXACT], store).values()] == [2, 2]
    (job,) = miniature_rows(schemas, ["plain:cfg=2"], 1)["plain cfg=2"]
    (longer,) = miniature_rows(schemas, ["plain:cfg=2"], 1, steps="3")["plain cfg=2"]
    assert store.has(job)
    assert not store.has(longer)
    assert not Store(tmp_path, "another host").has(job)


def test_motioncfg_gives_the_clips_of_the_miniatures_own_workflow(server, schemas, tmp_path):
    rows = miniature_rows(schemas, ["motioncfg:noise_strength=0.75,tau=0.35"], 1)
    (case,) = scene_cases("free", 1000, 1)
    rows["fixed"] = [fixed_job(MOTION.having(sampler={"steps": 2}), case, "fp32")]
    engine.run([server], rows, [EXACT], Store(tmp_path))
    ours, fixed = engine.scores_of(rows, [EXACT], Store(tmp_path)).values()
    assert json.dumps(ours) == json.dumps(fixed)


def test_a_failed_job_is_named(server, schemas, tmp_path):
    rows = miniature_rows(schemas, ["motioncfg:words=absent"], 1)
    with pytest.raises(JobFailed, match=r"motioncfg words=absent failed on 'a .*absent"):
        engine.run([server], rows, [EXACT], Store(tmp_path))


def test_users_text_stays_text(server, tmp_path):
    (tmp_path / "prompts.txt").write_text(f"{MARKUP}\n\na cat jumps\n", encoding="utf-8-sig")
    words = ["--workflow", str(ROOT / "miniature/workflows/plain.json"), "--set", "steps=1"]
    words += [
        "--prompts",
        str(tmp_path / "prompts.txt"),
        "--metrics",
        "ssim",
        "--plot",
        "ssim:ssim",
    ]
    main(
        [
            *words,
            "--methods",
            f"plain:negative={MARKUP}",
            "--server",
            server.url,
            "--out",
            str(tmp_path),
        ]
    )
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "<script>alert" not in page
    assert page.count("&lt;script&gt;alert") == 4
    assert (
        f"plain negative={MARKUP}" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
    )
    assert r"\<script>alert(1)\</script> $x^$ \| \&" in (tmp_path / "table.md").read_text("utf-8")


@pytest.mark.parametrize(
    "path", sorted(WORKFLOWS.glob("api/wan*.json")), ids=lambda path: path.stem
)
def test_each_wan_workflow_takes_a_method_or_says_why_not(path, schemas):
    if len(inputs_of(read(path), "VAEDecode")) > 1:
        with pytest.raises(ValueError, match="single VAE Decode"):
            graph(path, "plain", schemas)
        return
    plain = graph(path, "plain", schemas)
    ours = [node["class_type"] for node in plain.values() if "MotionGuidance" in node["class_type"]]
    assert ours == [workflow.EXTRACT]
    guided = graph(path, "motioncfg:tau=0.3,cfg_until=0.5,cfg=2.5", schemas)
    assert all(wire[0] in guided for wire in workflow.wires(guided))
    assert inputs_of(guided, "Extract")[0]["text"] == "a fox jumps"
    assert inputs_of(guided, "Schedule")[0].items() >= {"tau": 0.3, "cfg_until": 0.5}.items()
    for id, sampler in workflow.samplers(plain).items():
        guider, _ = guided[id]["inputs"]["model"]
        assert guided[id]["inputs"] == sampler | {"model": [guider, 1], "cfg": 2.5}
        assert guided[guider]["inputs"]["model"] == sampler["model"]
    amounts = inputs_of(graph(path, "amount:amount=2", schemas), "MotionAmount")
    assert [inputs["amount"] for inputs in amounts] == [2] * len(workflow.samplers(plain))


def test_a_stock_workflow_gets_its_words_marked_and_its_negative_changed(schemas, tmp_path):
    stock = read(ROOT / "miniature/workflows/plain.json")
    stock["prompt"] = {"class_type": "CLIPTextEncode", "inputs": {"clip": ["clip", 0], "text": ""}}
    (tmp_path / "stock.json").write_text(json.dumps(stock))
    ablated = graph(tmp_path / "stock.json", "nonmotion:camera_words=false", schemas)
    marked = {"words": "a, fox", "target": "motion", "camera_words": False}
    assert inputs_of(ablated, "Extract")[0].items() >= marked.items()
    changed = graph(
        tmp_path / "stock.json", "negative:shift.shift=5", schemas, [("negative", "dull")]
    )
    assert changed["negative"]["inputs"]["text"] == "dull, static, still picture"
    assert (changed["shift"]["inputs"]["shift"], changed["sampler"]["inputs"]["seed"]) == (5, 5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--methods", "motion"], "There is no method 'motion'"),
        (["--methods", "motioncfg:sigma=1"], "No node has an input 'sigma'"),
        (["--methods", "plain:tau=0.2"], "No node has an input 'tau'"),
        (["--set", "steps=many"], "steps takes INT values"),
        (["--set", "seed=3"], "Use --prompts, --seed"),
        (["--set", "unet_name=absent.safetensors"], "plain failed on .*absent.safetensors"),
        (["--workflow", str(WORKFLOWS / "wan21_quick_start.json")], "not an API workflow"),
        (["--prompts", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_names_its_cause(server, tmp_path, words, message):
    with pytest.raises(SystemExit, match=message):
        main(["--server", server.url, "--limit", "2", "--out", str(tmp_path), *words])


def test_a_server_that_is_down_is_reported(tmp_path):
    with socket.socket() as unused, pytest.raises(SystemExit, match="does not answer"):
        unused.bind(("127.0.0.1", 0))
        main(["--server", f"127.0.0.1:{unused.getsockname()[1]}", "--out", str(tmp_path)])
