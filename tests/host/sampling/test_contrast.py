"""MotionCFG under guiders that mix their own branches."""

import pytest
from comfy.samplers import CFGGuider, calc_cond_batch, sampling_function
from comfy_extras import nodes_custom_sampler as custom
from comfy_extras.nodes_perpneg import PerpNegGuider

from motion_guidance.guidance.schedule import unpadded
from support.wan_runs import (
    batch_sizes,
    box_guidance,
    boxes,
    distance,
    guider,
    guider_sample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    sigmas_of,
    wan,
    watched,
    windowed,
)


class OwnScale(CFGGuider):
    """Ignores `cfg`, as LTX-2.5's dual guider, KJNodes' scheduled one and RES4LYF's do."""

    def predict_noise(self, x, timestep, model_options, seed=None):
        conds = self.conds["negative"], self.conds["positive"]
        return sampling_function(self.inner_model, x, timestep, *conds, 3.0, model_options)


class OwnPasses(CFGGuider):
    """Runs its branches one by one, and the positive again, as LTX's multimodal guider does."""

    def predict_noise(self, x, timestep, model_options, seed=None):
        positive, negative, worse = (
            calc_cond_batch(self.inner_model, [self.conds[name]], z, timestep, model_options)[0]
            for name, z in (("positive", x), ("negative", x), ("positive", x / 2))
        )
        return positive + 2 * (positive - negative) + (positive - worse)


def standing_in(kind):
    def make(model, positive, negative):
        made = kind(model)
        made.set_conds(positive, negative)
        return made

    return make


def dual(style):
    return lambda m, c, n: custom.DualCFGGuider.execute(m, c, n, n, 3.0, 2.0, style).args[0]


GUIDERS = {
    "dual": dual("regular"),
    "nested": dual("nested"),
    "perp-neg": lambda m, c, n: PerpNegGuider.execute(m, c, n, n, 3.0, 1.0).args[0],
    "own scale": standing_in(OwnScale),
    "own passes": standing_in(OwnPasses),
}


def basic(model, positive, _):
    return custom.BasicGuider.execute(model, positive).args[0]


def one_step(clip, make, model):
    """The prediction, and how many evaluations it took."""
    model, calls = watched(model)
    result = guider_sample(make(model, marked(clip), plain(clip)), sigmas_of(model, 1))
    return result, sum(batch_sizes(calls))


@pytest.mark.parametrize("variant", ["paper", "projected"])
@pytest.mark.parametrize("make", GUIDERS.values(), ids=GUIDERS)
def test_a_guider_keeps_its_mix_and_gains_the_push_for_one_evaluation(clip, make, variant):
    models = motion_cfg(wan(), variant=variant), wan()
    (on, more), (off, fewer) = (one_step(clip, make, model) for model in models)
    (pushed, _), (alone, _) = (one_step(clip, basic, model) for model in models)
    assert distance(on - off, pushed - alone) < 1e-3
    assert more == fewer + 1


@pytest.mark.parametrize("method", ["bias", "gradient"])
def test_boxes_reach_the_added_branch_in_either_order(clip, method):
    def in_boxes(model):
        return box_guidance(model, method, boxes=boxes(marked(clip)))

    expected, _ = one_step(clip, basic, in_boxes(motion_cfg(wan())))
    for model in (in_boxes(motion_cfg(wan())), motion_cfg(in_boxes(wan()))):
        at_cfg_1 = lambda m, c, n: custom.DualCFGGuider.execute(m, c, n, n, 1, 1, "regular")[0]  # noqa: E731
        assert distance(one_step(clip, at_cfg_1, model)[0], expected) < 1e-5


def test_the_push_is_the_same_in_context_windows(clip):
    windows = windowed(wan(), length=1, overlap=0)
    on, off, pushed, alone = (
        one_step(clip, make, model)[0]
        for make in (GUIDERS["dual"], basic)
        for model in (motion_cfg(windows), windows)
    )
    assert distance(on - off, pushed - alone) < 1e-3


def test_steps_without_cfg_run_the_positive_alone_under_any_guider(clip):
    model, calls = watched(wan())
    conds = marked(clip), plain(clip)
    _, model = guider(model, *conds, perturbed(conds[0]), tau=0.1, cfg_until=0.5)
    guider_sample(GUIDERS["own scale"](model, *conds), sigmas_of(model, 4))
    assert batch_sizes(calls) == [2, 1, 2, 1, 1]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([0, 1, 0.5, 0, 0], (1, 0.5, 0)),
        ([1, 0.5, 0], (1, 0.5, 0)),
        ([1, 0.5], (1, 0.5)),
        ([0, 0.5, 1, 0], (0, 0.5, 1, 0)),
    ],
)
def test_the_zeros_round_a_resumed_schedule_are_no_steps(given, expected):
    assert unpadded(given) == expected
