"""What a user is told when a requirement is missing."""

import asyncio
import json

import pytest

from motion_guidance.host import requirements
from motion_guidance.host.editor.endpoints.boxes import write_boxes
from motion_guidance.host.editor.routes import answer
from motion_guidance.nodes.extension import NODES, MotionGuidanceExtension
from motion_guidance.nodes.words import MotionTokenExtract, MotionWords

CURE = r"needs not-installed-here>=1, rapidfuzz>=999, which(.|\n)*python_embeded\\python.exe -m pip"


@pytest.fixture(autouse=True)
def lacking(monkeypatch, tmp_path):
    file = tmp_path / "requirements.txt"
    file.write_text("not-installed-here>=1\r\npytest>=1\r\nrapidfuzz>=999\r\n")
    monkeypatch.setattr(requirements, "FILE", file)
    requirements.require_packages.cache_clear()
    return file


def test_the_nodes_load_and_the_start_says_what_to_install(caplog):
    assert len(asyncio.run(MotionGuidanceExtension().get_node_list())) == len(NODES)
    assert "needs not-installed-here>=1" in caplog.text


def test_a_job_ends_at_its_word_node_until_the_install(clip, lacking):
    for run in (lambda: MotionWords.execute(clip), lambda: MotionTokenExtract.execute(clip, "a")):
        with pytest.raises(ModuleNotFoundError, match=CURE):
            run()
    lacking.write_text("pytest>=1")
    assert MotionWords.execute(clip).args[0].tokenizer is clip.tokenizer


def test_the_editor_gets_the_same_message():
    response = answer(write_boxes, b'{"tracks": []}')
    assert response.status == 400
    assert "-m pip install -r" in json.loads(response.text)["error"]
