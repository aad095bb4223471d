import pytest
import torch

from support.wan_runs import (
    PROMPT,
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    motion_cfg,
    plain,
    rows_of,
    wan,
    watched,
    with_picture,
)

# Single cells of the 3 x 4 grid, and their places among a frame's 12 tokens.
TOP_RIGHT, TOP_RIGHT_TOKEN = "0.75 0 0.25 0.3333", 3
LOW_LEFT, LOW_LEFT_TOKEN = "0.25 0.6667 0.25 0.3333", 9


def then(first, rest):
    """Keyframes for the first of two latent frames, and for the four video frames of the other."""
    return f"{first} @0 -> {rest} @0.25 -> {rest} @1"


def attention_on(rows, model, *inputs):
    """The first block's attention [branch, frame, token] on `rows`, read by making them values."""
    attention, found = model.model.diffusion_model.blocks[0].cross_attn, []

    def indicator(_, __, values):
        values = torch.zeros_like(values)
        values[:, rows] = 1
        return values

    with (
        attention.v.register_forward_hook(indicator),
        attention.o.register_forward_pre_hook(lambda _, args: found.append(args[0])),
    ):
        ksample(model, *inputs, steps=1)
    return found[0].mean(-1).unflatten(-1, (-1, 12))


def gain(clip, word, layout, variant="t2v", text=PROMPT):
    """How much [frame, token] the bias adds to the positive's attention on a word."""
    inputs = marked(clip, text), plain(clip)
    if variant != "t2v":
        inputs = with_picture(variant, *inputs)
    guided = box_guidance(wan(variant), "bias", boxes=boxes(inputs[0], layout))
    on, off = (
        attention_on(rows_of(clip, word, text), m, *inputs)[-1] for m in (guided, wan(variant))
    )
    return on / off


@pytest.mark.parametrize("word", ["dog", "runs"])
def test_a_noun_and_its_verb_follow_their_box(clip, word):
    gains = gain(clip, word, f"dog: {then(TOP_RIGHT, LOW_LEFT)}\ncat: 0 0 0.25 0.3333")
    assert gains.argmax(-1).tolist() == [TOP_RIGHT_TOKEN, LOW_LEFT_TOKEN]
    assert (gains.amax(-1) > 1.2 * gains.median(-1).values).all()


@pytest.mark.parametrize("variant", ["vace", "reference"])
def test_boxes_skip_the_tokens_of_a_reference_image(clip, variant):
    reference, *video = gain(clip, "dog", f"dog: {then(TOP_RIGHT, LOW_LEFT)}", variant)
    assert torch.allclose(reference, torch.ones(12), atol=1e-4)
    assert [int(frame.argmax()) for frame in video] == [TOP_RIGHT_TOKEN, LOW_LEFT_TOKEN]


def test_a_word_goes_into_each_of_its_boxes(clip):
    gains = gain(clip, "dogs", f"dogs: {TOP_RIGHT}\ndogs: {LOW_LEFT}", text="two dogs run")
    assert gains.topk(2).indices.sort().values.tolist() == [[TOP_RIGHT_TOKEN, LOW_LEFT_TOKEN]] * 2


@pytest.mark.parametrize("gone", ["absent", "1.05 0 0.25 0.3333"])
def test_a_subject_is_suppressed_where_it_is_absent_or_off_the_frame(clip, gone):
    present, absent = gain(clip, "dog", f"dog: {then(TOP_RIGHT, gone)}")
    assert present.argmax() == TOP_RIGHT_TOKEN
    assert absent.max() < 0.9


def test_only_the_positive_and_its_perturbed_twin_are_biased(clip):
    def changed(model):
        guided = box_guidance(model, "bias", boxes=boxes(marked(clip)))
        on, off = (
            attention_on(rows_of(clip, "dog"), m, marked(clip), plain(clip))
            for m in (guided, model)
        )
        return [distance(*branch) > 1e-5 for branch in zip(on, off, strict=True)]

    model, calls = watched(wan())
    assert changed(model) == [torch.equal(text, marked(clip)[0][0][0]) for text in calls[0][1]]
    assert sorted(changed(model)) == [False, True]
    assert changed(motion_cfg(wan())) == [True, True]


@pytest.mark.parametrize("variant", ["t2v", "i2v", "vace"])
def test_a_vanishing_bias_is_stock_so_the_folded_padding_is_exact(clip, variant):
    inputs = marked(clip), plain(clip)
    if variant != "t2v":
        inputs = with_picture(variant, *inputs)
    faint, full = (
        ksample(box_guidance(wan(variant), "bias", strength, boxes=boxes(inputs[0])), *inputs)
        for strength in (1e-7, 1.0)
    )
    stock = ksample(wan(variant), *inputs)
    assert distance(faint, stock) < 1e-5 < 1e-4 < distance(full, stock)


def test_a_subject_past_row_512_is_biased(clip):
    text = "very " * 520 + "fine weather. The dog runs"
    assert rows_of(clip, "dog", text)[0] > 512
    rows, positive = rows_of(clip, "dog", text), marked(clip, text)
    guided = box_guidance(wan(), "bias", boxes=boxes(positive, f"dog: {LOW_LEFT}"))
    on, off = (attention_on(rows, model, positive, positive)[-1] for model in (guided, wan()))
    assert (on / off).argmax(-1).tolist() == [LOW_LEFT_TOKEN] * 2


@pytest.mark.parametrize("layout", [(), f"dog: {LOW_LEFT}"], ids=["no boxes", "a box"])
def test_each_actions_words_act_in_their_own_frames(clip, layout):
    text = "a dog jumps high after it runs, while a cat sits"
    inputs = marked(clip, text), plain(clip), torch.zeros(1, 16, 5, 6, 8)
    guided = box_guidance(wan(), "bias", boxes=layout and boxes(inputs[0], layout))
    for word, frames in {"runs": [0, 1, 2], "jumps": [2, 3, 4], "high": [2, 3, 4]}.items():
        on, off = (attention_on(rows_of(clip, word, text), m, *inputs) for m in (guided, wan()))
        gains = (on / off)[-1]
        assert (gains[:, LOW_LEFT_TOKEN] > 0.05).nonzero()[:, 0].tolist() == frames
        if word != "high":
            assert (gains[:, TOP_RIGHT_TOKEN].max() < 0.05) == bool(layout)
