from pathlib import Path

import pytest

from motion_guidance.harness.random_families import TINY
from motion_guidance.host.families import FAMILIES, family_of
from support.family_runs import model_of
from support.wan_runs import box_guidance, motion_cfg, wan

PAGE = (Path(__file__).parents[3] / "docs" / "families.md").read_text(encoding="utf-8")
LINES = PAGE[PAGE.index("| Family |") :].split("\n\n")[0].splitlines()[2:]
TABLE = {row[0]: row[1:] for row in (line.strip("| ").split(" | ") for line in LINES)}


def answer(patch, *args):
    try:
        patch(*args)
    except ValueError:
        return "no"
    return "yes"


def test_every_family_has_a_row_and_a_tiny_model():
    tested = {family_of(model.model).name for model in (wan(), *map(model_of, TINY))}
    assert set(TABLE) == {family.name for family in FAMILIES} == tested


@pytest.mark.parametrize("name", ["Wan", *TINY])
def test_the_table_says_what_the_nodes_accept(name):
    model = wan() if name == "Wan" else model_of(name)
    cfg, bias, gradient, _, _ = TABLE[family_of(model.model).name]
    assert answer(motion_cfg, model) == cfg
    methods = [answer(box_guidance, model, method) for method in ("bias", "gradient", "paper")]
    assert methods == [bias, gradient, gradient]
