"""What the trained files can do, and that the trainer and the distiller make such files."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from motion_guidance.miniature.models import MODELS
from motion_guidance.miniature.trials import trial


def means(*arguments, **options):
    scores = trial(*arguments, start="picture", clips=1, **options)
    return lambda name: np.nanmean([each[name] for each in scores])


@pytest.mark.parametrize(
    ("model", "exact", "ground", "travel"),
    [("first_4step", 0.75, 0.25, 2), ("second_4step", 0.6, 0.35, 0.4)],
)
def test_a_student_keeps_its_picture_and_moves_as_told(model, exact, ground, travel):
    mean = means(model, "free", range(8))
    assert mean("exact") >= exact
    assert mean("first frame") < 0.2
    assert mean("ground") < ground
    assert mean("travel") > travel
    assert mean("wrong") < 0.2


@pytest.mark.parametrize("model", ["first", "second"])
def test_a_teacher_pans_when_told(model):
    assert means(model, "panned", range(1))("camera") > 1.5


def test_a_student_is_distilled_from_a_model_made_from_scratch(tmp_path):
    def run(*words):
        command = [sys.executable, "-P", "-m", "motion_guidance.harness", *words]
        few = ["--steps", "2", "--batch", "4", "--captions", "4"]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path), "TORCHDYNAMO_DISABLE": "1"}
        subprocess.run([*command, *few], env=os.environ | paths, check=True)

    teacher, student = tmp_path / "teacher", tmp_path / "student"
    run("miniature.train", teacher)
    run("miniature.distil", teacher, student)
    made, shipped = load_file(student), load_file(MODELS["first"].path)
    assert {k: v.shape for k, v in made.items()} == {k: v.shape for k, v in shipped.items()}
    assert all(weight.isfinite().all() for weight in made.values())
    assert not torch.equal(made["head.head.weight"], load_file(teacher)["head.head.weight"])
