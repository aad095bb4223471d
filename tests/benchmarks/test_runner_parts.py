"""The runner's parser, statistics and prompt lists."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from motion_guidance.benchmarks.runner.jobs import Case
from motion_guidance.benchmarks.runner.methods import can_have_boxes, other_words
from motion_guidance.benchmarks.runner.settings import parse_settings
from motion_guidance.benchmarks.runner.table import cell
from motion_guidance.harness.pinned_host import ROOT
from motion_guidance.layout.planner.plan import plan
from motion_guidance.prompt.read import read_prompt

VALUES = st.lists(st.text("ab0.:/", min_size=1, max_size=4), min_size=1, max_size=3, unique=True)


@given(st.dictionaries(st.text("xyz_", min_size=1, max_size=3), VALUES, max_size=3))
def test_a_sweep_is_every_combination_once(lists):
    text = ",".join(f"{name}={','.join(values)}" for name, values in lists.items())
    settings = parse_settings(f"method:{text}")
    assert len({setting.label for setting in settings}) == math.prod(map(len, lists.values()))
    assert all(value in lists[name] for setting in settings for name, value in setting.inputs)


def test_the_last_list_makes_the_curves_and_texts_keep_their_commas():
    settings = parse_settings("m:tau=1,2,noise=3,4,negative=dull, still")
    assert [(setting.curve, setting.point) for setting in settings] == [
        (f"m tau={tau} noise=… negative=dull, still", noise) for tau in "12" for noise in "34"
    ]


@pytest.mark.parametrize(
    "text", ["m:0.1", "m:a=1,a=2", "m:" + ",".join(f"a{i}=1,2" for i in range(40))]
)
def test_unreadable_settings_are_refused(text):
    with pytest.raises(ValueError, match=r"Name each input once|List fewer"):
        parse_settings(text)


def test_the_error_of_a_change_is_the_paired_one():
    before, after = [1.0, 5.0, 9.0, math.nan], [1.5, 5.7, 9.3, math.nan]
    test = stats.ttest_rel(after, before, nan_policy="omit")
    scores, baseline = ([{"flow": value} for value in values] for values in (after, before))
    assert cell(scores, baseline, "Δ flow") == f"+0.500 ± {0.5 / test.statistic:.3f}"
    assert cell(baseline, baseline, "flow") == f"5.000 ± {stats.sem(before[:3]):.3f}"


@pytest.mark.parametrize(("name", "subjects"), [("motion", 1), ("two_subjects", 2)])
def test_each_shipped_prompt_gives_every_method_something_to_guide(name, subjects):
    prompts = (ROOT / f"benchmarks/data/{name}.txt").read_text(encoding="utf-8").splitlines()
    assert len(set(prompts)) == len(prompts) == 100
    readings = [read_prompt(prompt) for prompt in prompts]
    assert [r.text for r in readings if not r.motion_words] == []
    assert [r.text for r in readings if sum(bool(s.verbs) for s in r.subjects) < subjects] == []
    boxed = [r for r in readings if can_have_boxes(Case(r.text, 0))]
    assert len(boxed) > 70  # Water, weather and fire get no box.
    assert all(map(plan, boxed))
    for reading in readings:
        ablated = read_prompt(reading.text, words=other_words(reading.text)).targets
        assert ablated
        assert {word for word, _ in ablated}.isdisjoint(reading.motion_words)
