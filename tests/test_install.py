"""Each way to install, from what is committed: edits that are not committed are not seen."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from comfy_config.config_parser import extract_node_configuration

from motion_guidance.harness.server import serve
from support.small_models import ROOT, WORKFLOWS, put_files, read, shrunk

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")

RUN_TIME = (
    "__init__.py",
    "guidance/",
    "host/",
    "layout/",
    "locales/",
    "media/",
    "nodes/",
    "prompt/",
    "requirements.txt",
    "web/",
    "workflows/",
)
DEVELOPMENT = ("benchmarks/", "harness/", "miniature/", "tests/")


def git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).splitlines()


def run_time_files(clone):
    return {name for name in git(clone, "ls-files") if name.startswith(RUN_TIME)}


def pip(folder, command, *arguments):
    options = ["--quiet", "--no-deps", *arguments]
    subprocess.run([sys.executable, "-m", "pip", command, *options], cwd=folder, check=True)


def pip_install(source, target):
    pip(target, "install", "--no-compile", "--target", target, source)
    return target / "motion_guidance"


def contents(pack):
    files = [path for path in pack.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return {path.relative_to(pack).as_posix(): path.read_bytes() for path in files}


def lines_with(pattern, clone, suffixes):
    sources = [clone / name for name in run_time_files(clone) if name.endswith(suffixes)]
    assert sources
    lines = [line for path in sources for line in path.read_text(encoding="utf-8").splitlines()]
    return [line for line in lines if re.search(pattern, line)]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cloned") / "custom_nodes/my-motion.pack"
    git(ROOT, "clone", "--quiet", ROOT.as_uri(), str(folder))
    return folder


@pytest.fixture(scope="module")
def installed(clone, tmp_path_factory):
    return pip_install(f"git+{clone.as_uri()}", tmp_path_factory.mktemp("site-packages"))


@contextmanager
def serve_only(pack):
    """A server that loads `pack` in place of the checkout."""
    paths = pack.parent.parent / "paths.yaml"
    paths.write_text(json.dumps({"installed": {"custom_nodes": str(pack.parent)}}))
    only = ("--disable-all-custom-nodes", "--whitelist-custom-nodes", pack.name, "miniature")
    with serve("--extra-model-paths-config", str(paths), *only) as server:
        yield server


def check_it_works(pack):
    graph = shrunk(read(pack / WORKFLOWS.name / "api/wan21_six_nodes.json"))
    node = "MotionGuidance_MotionCFG"
    with serve_only(pack) as server:
        schema = server.get(f"/object_info/{node}")[node]
        assert schema["python_module"] == f"custom_nodes.{pack.name}"
        assert "wan21_six_nodes" in server.get("/workflow_templates")[pack.name]
        assert requests.get(f"{server.url}/extensions/{pack.name}/docs/{node}/en.md", timeout=60).ok
        put_files(graph, server.folder)
        server.run(graph)
        assert len(list(server.folder.glob("output/video/*.mp4"))) == 1
        assert len(re.findall(r"[1-9]\d* of \d+ steps guided", server.log())) == 2
        assert "Unable to parse pyproject.toml" not in server.log()


def test_a_clone_works_under_any_folder_name(clone):
    check_it_works(clone)


def test_a_pip_install_from_git_works_after_the_documented_step(installed, tmp_path):
    page = (ROOT / "docs/workflows.md").read_text(encoding="utf-8")
    (step,) = re.findall(r"^ln -s .*", page, re.MULTILINE)
    (tmp_path / "custom_nodes").mkdir()
    path = os.pathsep.join((str(Path(sys.executable).parent), os.defpath))
    environment = {"PATH": path, "PYTHONPATH": str(installed.parent)}
    subprocess.run(step, shell=True, cwd=tmp_path, env=environment, check=True)

    link = tmp_path / "custom_nodes" / installed.name
    assert link.resolve() == installed.resolve()
    check_it_works(link)


def test_the_wheel_installs_that_same_pack_and_no_development_file(clone, installed, tmp_path):
    pip(tmp_path, "wheel", clone)
    (wheel,) = tmp_path.glob("*.whl")
    files = contents(pip_install(wheel, tmp_path))
    assert files == contents(installed)
    assert files.keys() == run_time_files(clone)


def test_comfyui_reads_the_registry_fields(clone):
    config = extract_node_configuration(clone)
    assert re.fullmatch(r"[a-z][a-z0-9-]*", config.project.name)
    assert re.fullmatch(r"\d+\.\d+\.\d+", config.project.version)
    assert config.project.dependencies == (clone / "requirements.txt").read_text().split()
    assert config.project.description and config.project.license.text
    assert config.project.supported_comfyui_version and config.tool_comfy.display_name


def test_run_time_code_evaluates_no_text_and_installs_nothing(clone):
    banned = r"(?<![\w.])(eval|exec|Function)\(|\b(subprocess|os\.system|import pip|from pip)\b"
    assert not lines_with(banned, clone, (".py", ".js"))


def test_the_registry_archive_leaves_out_development_files(clone):
    # The registry's packer takes the tracked files, less those that .comfyignore matches.
    ignored = git(clone, "ls-files", "--cached", "--ignored", "--exclude-from=.comfyignore")
    archive = set(git(clone, "ls-files")) - set(ignored)
    assert run_time_files(clone) | {"pyproject.toml", "LICENSE"} <= archive
    assert not [name for name in archive if name.startswith(DEVELOPMENT)]


def test_run_time_code_needs_neither_its_package_name_nor_development_files(clone):
    # The test servers can import `motion_guidance`, for the miniature. A user's cannot.
    left_out = "|".join(folder.rstrip("/") for folder in DEVELOPMENT)
    banned = rf"^\s*(from|import) (motion_guidance|\.+({left_out}))\b"
    assert not lines_with(banned, clone, ".py")
