import ast
import os
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from motion_guidance.harness.pinned_host import ROOT

MAY_IMPORT = {
    "guidance": set(),
    "prompt": set(),
    "layout": {"guidance", "prompt"},
    "media": {"guidance", "prompt", "layout"},
    "host": {"guidance", "prompt", "layout", "media"},
    "nodes": {"guidance", "prompt", "layout", "media", "host"},
}
SLOW_TO_IMPORT = {"lemminflect", "HanTa", "rjieba", "rapidfuzz"}


def modules(folder):
    """The name of each module in the folder, with its file."""
    for path in sorted((ROOT / folder).rglob("*.py")):
        yield ".".join(("motion_guidance", *path.relative_to(ROOT).with_suffix("").parts)), path


def imports(folder):
    """(is relative, the parts of the full name) for each import in the folder."""
    for name, path in modules(folder):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((False, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name(
                    "." * node.level + (node.module or ""), name.rpartition(".")[0]
                )
                yield from ((node.level > 0, [*source.split("."), a.name]) for a in node.names)


def loaded_by(code):
    """The top-level modules that a fresh interpreter holds after `code`."""
    command = [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(p for p in sys.path if p.endswith("pack")),
    }
    output = subprocess.check_output(command, env=environment, cwd=ROOT / "tests", text=True)
    return {name.partition(".")[0] for name in output.split()}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_are_relative_and_run_one_way(folder):
    inside = [
        (relative, parts[1]) for relative, parts in imports(folder) if parts[0] == "motion_guidance"
    ]
    assert inside
    assert all(relative for relative, _ in inside)
    assert {target for _, target in inside} <= {folder, *MAY_IMPORT[folder]}


def test_the_maths_needs_only_torch_and_einops():
    outside = {parts[0] for relative, parts in imports("guidance") if not relative}
    assert outside - sys.stdlib_module_names <= {"torch", "einops"}


def test_all_but_the_host_and_the_nodes_import_without_comfyui():
    names = [
        name.removesuffix(".__init__")
        for folder in ("guidance", "prompt", "layout", "media")
        for name, _ in modules(folder)
    ]
    loaded = loaded_by(f"import {', '.join(names)}")
    assert "torch" in loaded
    assert not {name for name in loaded if name.startswith("comfy")}


def test_loading_the_pack_loads_no_lexicon():
    loaded = loaded_by(
        "import asyncio, motion_guidance\n"
        "from motion_guidance.harness.in_process import import_host\n"
        "import_host()\n"
        "extension = asyncio.run(motion_guidance.comfy_entrypoint())\n"
        "[node.define_schema() for node in asyncio.run(extension.get_node_list())]"
    )
    assert "comfy" in loaded
    assert not loaded & SLOW_TO_IMPORT
