"""A change in ComfyUI stops only the work that needs what changed, and says so."""

import ast
import asyncio
import importlib
import re
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from unittest.mock import patch

import comfyui_version
import pytest
import torch

import motion_guidance
from motion_guidance.benchmarks.device.checks import case_of, maps_as_on_cpu
from motion_guidance.benchmarks.device.methods import TRIALS
from motion_guidance.harness.pinned_host import ROOT, host_path
from motion_guidance.harness.small_wan_files import is_old_host
from motion_guidance.host import compat
from motion_guidance.host.compat import ASSUMED, PLACES, host
from motion_guidance.host.editor.reports import report_here
from motion_guidance.host.graph.graph import running_graph
from motion_guidance.host.scoped import HostChanged, replaced
from motion_guidance.nodes.boxes.syntax_attention_guidance import SyntaxAttentionGuidance
from motion_guidance.nodes.checks import checked
from motion_guidance.nodes.extension import NODES

VERSION = re.escape(f"ComfyUI {comfyui_version.__version__} ")
SOURCE = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("host", "nodes")
    for path in (ROOT / folder).rglob("*.py")
    if path.name not in ("compat.py", "scoped.py")
}
# Importing the host's server would start its event loop and its database.
PRESENT = [
    name for name in PLACES if name != "PromptServer" and hasattr(compat.owner_of(name), name)
]


@pytest.fixture(scope="module", autouse=True)
def models_freed():
    yield
    case_of.cache_clear()


def names_for(*purposes):
    return {name for name, (_, _, purpose) in PLACES.items() if purpose in purposes}


@contextmanager
def without(*names):
    """The pack no longer finds them, while the host's own code, as after a renaming, does."""
    lost = {name: (PLACES[name][0], f"gone.{PLACES[name][1]}", PLACES[name][2]) for name in names}
    with patch.dict(PLACES, lost):
        yield


def test_no_other_module_imports_the_hosts_internals():
    tops = {path.stem for path in host_path().iterdir() if path.is_dir() or path.suffix == ".py"}
    found = [
        f"{path.relative_to(ROOT)}: {module}"
        for path, tree in SOURCE.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
        for module in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
        if module.partition(".")[0] in tops and module != "comfy_api.latest"
    ]
    assert not found, "List the name in host/compat.py, and use it as `host.NAME`."


def test_the_list_holds_each_name_that_the_source_uses_and_no_other():
    nodes = [node for tree in SOURCE.values() for node in ast.walk(tree)]
    used = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "host"
    }
    quoted = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert not used - {*PLACES, "replacing"}
    assert not PLACES.keys() - used - quoted
    assert len(PLACES) == sum(len(names) for each in ASSUMED.values() for names in each.values())


def test_this_host_has_every_name_that_it_should():
    missing = {name for name in PLACES if name not in PRESENT and not compat.may_lack(name)}
    assert missing == {"PromptServer", *["FRAME_PER_TOKEN"] * is_old_host()}


def test_every_node_loads_without_any_of_the_names():
    """All are really deleted at once, which covers each alone, and the pack is imported afresh."""
    pack = motion_guidance.__name__
    with ExitStack() as stack, pytest.MonkeyPatch.context() as changes:
        for name, owner in [(name, compat.owner_of(name)) for name in PRESENT]:
            changes.delattr(owner, name)
        changes.delattr("comfy.ldm.wan.model.WanI2VCrossAttention")
        stack.enter_context(patch.dict(sys.modules))
        for name in [name for name in sys.modules if name.partition(".")[0] == pack]:
            del sys.modules[name]
        extension = asyncio.run(importlib.import_module(pack).comfy_entrypoint())
        schemas = [node.define_schema() for node in asyncio.run(extension.get_node_list())]
    assert len(schemas) == len(NODES)


@pytest.mark.parametrize("name", PRESENT)
def test_a_lost_name_is_refused_with_the_hosts_version(name, monkeypatch):
    monkeypatch.delattr(compat.owner_of(name), name)
    if compat.may_lack(name):
        assert getattr(host, name) is None
    else:
        with pytest.raises(HostChanged, match=rf"{VERSION}has no `\S+\.{name}`"):
            getattr(host, name)


def sampling(method, family="Wan"):
    return lambda: TRIALS[method].run(case_of(family), 1, 1.0)


OTHER_MODELS = ("models with audio", "MiniMax H3", "Wan's VACE", "SD1.5 and SDXL")
ELSEWHERE = (*OTHER_MODELS, "Compare Motion", "Box Prior", "language models and LTX-2's text")
PANELS = "the panels, and reading the graph"
OWN_PASSES = "passes of its own, as in gradients and Attention Maps"


@pytest.mark.parametrize(
    ("work", "unneeded"),
    [
        (sampling("more motion"), ("boxes and events", "boxes on a picture", "gradients")),
        (sampling("bias"), ("more or less motion", OWN_PASSES, "gradients")),
        (sampling("gradient"), ("more or less motion",)),
        (partial(maps_as_on_cpu, "Wan"), ("more or less motion", "gradients")),
    ],
    ids=["more motion", "bias", "gradient", "Attention Maps"],
)
def test_each_name_in_turn_stops_a_method_with_a_message_or_changes_nothing(work, unneeded):
    asked, look_up = set(), compat.owner_of
    with patch.object(compat, "owner_of", lambda name: asked.add(name) or look_up(name)):
        expected = work()
    needed = {name for name in asked - names_for(PANELS) if not compat.may_lack(name)}
    assert needed
    assert not needed & names_for(*unneeded, *ELSEWHERE)
    for name in needed:
        with without(name), pytest.raises(HostChanged, match=f"{VERSION}.*{name}"):
            work()
    with without(*PLACES.keys() - needed - {"in_training"}):
        result = work()
    assert torch.equal(result, expected) if torch.is_tensor(result) else result == expected


def test_a_report_that_cannot_be_shown_is_logged_and_stops_nothing(caplog):
    compat.warn_once.cache_clear()
    with without("get_executing_context"):
        report_here()("guided")
        assert running_graph()[0].nodes == {}
    assert len(re.findall(f"{VERSION}has no", caplog.text)) == 1


def test_a_renamed_part_of_a_network_is_named_too(monkeypatch):
    network = case_of("Wan").model.model.diffusion_model
    monkeypatch.delitem(network.blocks[0]._modules, "cross_attn")
    with pytest.raises(HostChanged, match=f"{VERSION}has no `WanAttentionBlock.cross_attn`"):
        checked(SyntaxAttentionGuidance).execute(case_of("Wan").model, "bias", 1.0)


def test_a_patch_on_an_attribute_that_does_not_exist_is_refused():
    layer = torch.nn.Identity()
    with (
        pytest.raises(HostChanged, match=f"{VERSION}has no `Identity.backward`"),
        replaced(layer, forward=None, backward=None),
    ):
        pass
    assert "forward" not in vars(layer)
