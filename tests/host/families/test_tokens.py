"""The host's real tokenizers, templates and crops, around networks that return each token's id."""

from dataclasses import replace
from functools import cache
from itertools import chain
from types import SimpleNamespace

import pytest
import torch
from comfy import sd1_clip, sdxl_clip
from comfy.text_encoders import cosmos, genmo, lt
from comfy.text_encoders import hunyuan_video as hunyuan
from comfy.text_encoders.hunyuan_image import HunyuanImageTEModel
from comfy_extras.nodes_hunyuan import TextEncodeHunyuanVideo_ImageToVideo
from tokenizers import Tokenizer, decoders, models, normalizers

from motion_guidance.guidance.perturbation import draw_noise
from motion_guidance.harness.random_families import TEXT_WIDTH
from motion_guidance.harness.small_wan_files import is_old_host
from motion_guidance.harness.stand_ins.text_encoders import byte_vocabulary
from motion_guidance.host.methods.motion_cfg import perturbed_conditioning
from motion_guidance.host.text.encoded_prompt import fingerprint_of
from motion_guidance.host.text.encoding import encode
from motion_guidance.host.text.marked_prompt import KEY, marks_in
from motion_guidance.host.text.word_choice import WordChoice
from motion_guidance.nodes.words.motion_words import MotionWords
from support.family_runs import NEW_FAMILIES, model_of, sampled
from support.wan_runs import motion_cfg

# The tokenizer's class, the encoder's, and the key of the tokens that become rows.
ENCODERS = {
    "LTX-Video": (lt.LTXVT5Tokenizer, genmo.MochiT5XXL, "t5xxl"),
    "Mochi": (genmo.MochiT5Tokenizer, genmo.MochiT5XXL, "t5xxl"),
    "Cosmos": (cosmos.CosmosT5Tokenizer, cosmos.CosmosT5XXL, "t5xxl"),
    "HunyuanVideo 1.0": (hunyuan.HunyuanVideoTokenizer, hunyuan.HunyuanVideoClipModel, "llama"),
    "HunyuanVideo 1.5": (hunyuan.HunyuanVideo15Tokenizer, HunyuanImageTEModel, "qwen25_7b"),
    "SD1.5": (sd1_clip.SD1Tokenizer, sd1_clip.SD1ClipModel, "clip_l"),
    "SDXL": (sdxl_clip.SDXLTokenizer, sdxl_clip.SDXLClipModel, "clip_g"),
}
if not is_old_host():
    from comfy.text_encoders import cogvideo, gemma4, kandinsky5, minimax

    ENCODERS |= {
        "CogVideoX": (cogvideo.CogVideoXTokenizer, cogvideo.CogVideoXT5XXL, "t5xxl"),
        "Kandinsky 5": (kandinsky5.Kandinsky5Tokenizer, kandinsky5.Kandinsky5TEModel, "qwen25_7b"),
        "LTX-2": (lt.LTXAVGemmaTokenizer, lt.LTXAVTEModel, "gemma3_12b"),
        "LTX-2.5": (gemma4.Gemma4Tokenizer, lt.LTXAVTEModel, "gemma4"),
        "MiniMax H3": (minimax.MiniMaxH3Tokenizer, minimax.MiniMaxH3TEModel, "qwen3vl_32b"),
    }


def gemma_vocabulary():
    return {"spiece_model": byte_vocabulary()}


def gemma4_vocabulary():
    """Gemma 4 keeps its vocabulary as a `tokenizers` file."""
    pieces = ["<pad>", "<eos>", "<bos>", "<unk>", *(f"<0x{n:02X}>" for n in range(256)), "▁"]
    pieces += [*"dog", "do", "dog", "▁dog"]
    vocabulary = {piece: id for id, piece in enumerate(pieces)}
    merges = [("d", "o"), ("do", "g"), ("▁", "dog")]
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, byte_fallback=True))
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback()])
    return {"tokenizer_json": tokenizer.to_str().encode()}


def ids_as_rows(chunks):
    """A picture becomes several tokens, as in the real networks."""
    tokens = [token for chunk in chunks for token, _ in chunk]
    grown = [[5] * len(t["data"]) if isinstance(t, dict) else [t] for t in tokens]
    ids = torch.tensor([list(chain.from_iterable(grown))])
    return ids[..., None].float(), None, {"attention_mask": (ids != 0).long()}


@cache
def clip_of(name, connected=False):
    if is_old_host() and name in NEW_FAMILIES:
        pytest.skip(f"Needs ComfyUI 0.30: this one has no {name}.")
    tokenizer_class, encoder_class, key = ENCODERS[name]
    tokenizer = tokenizer_class(
        tokenizer_data={"LTX-2": gemma_vocabulary, "LTX-2.5": gemma4_vocabulary}.get(name, dict)()
    )
    if name == "LTX-2.5":
        tokenizer.gemma4.min_length = 1024
    with torch.device("meta"):
        encoder = encoder_class(device="meta")
    for module_name, module in encoder.named_modules():
        if module_name in ("clip_l", "clip_g"):
            module.encode_token_weights = lambda chunks: ids_as_rows(chunks)[:2]
        elif isinstance(module, sd1_clip.SDClipModel):
            module.encode_token_weights = ids_as_rows
    if name.startswith("LTX-2"):
        encoder.execution_device = torch.device("cpu")
        # Gemma returns every layer, and a projection joins them.
        encoder.gemma3_12b.encode_token_weights = lambda chunks: (
            ids_as_rows(chunks)[0][:, None],
            *ids_as_rows(chunks)[1:],
        )
        encoder.text_projection_type, encoder.text_embedding_projection = (
            "dual_linear",
            torch.nn.Flatten(0, 1),
        )

    if connected:
        encoder.text_projection_type, encoder.compat_mode = "single_linear", True
        with torch.random.fork_rng():
            torch.manual_seed(0)
            encoder.text_embedding_projection = torch.nn.Linear(1, TEXT_WIDTH)
        network = model_of("LTX-2").model.diffusion_model
        encoder.video_embeddings_connector = network.video_embeddings_connector
        encoder.audio_embeddings_connector = network.audio_embeddings_connector

    @torch.inference_mode()
    def scheduled(tokens):
        # Newer hosts give LTX-2.5's tokens to the same encoder class, which pads and crops alike.
        tokens = {"gemma3_12b": tokens[key]} if name == "LTX-2.5" else tokens
        rows, _, *extras = encoder.encode_token_weights(tokens)
        return [[rows, dict(*extras)]]

    return SimpleNamespace(
        cond_stage_model=encoder,
        patcher=SimpleNamespace(patches={}, object_patches={}, injections={}, forced_hooks=None),
        layer_idx=None,
        tokenizer=tokenizer,
        tokenize=tokenizer.tokenize_with_weights,
        encode_from_tokens_scheduled=scheduled,
        vocabulary=getattr(tokenizer, key, None) or getattr(tokenizer, f"clip_{key}"),
    )


def changed_rows(name, text, words):
    """The rows that get noise, the text that they spell, and the text before them."""
    clip = clip_of(name)
    return spelt_by_noise(clip, encode(clip, text, WordChoice(words=words)))


def spelt_by_noise(clip, positive):
    ((rows, _),) = positive
    ((noisy, _),) = perturbed_conditioning(positive, 1.0, 0)
    changed = (noisy != rows).any(-1)[0].nonzero()[:, 0].tolist()
    ids = rows[0, :, -1].long().tolist()
    decode = getattr(clip.vocabulary.tokenizer, "tokenizer", clip.vocabulary.tokenizer).decode
    return changed, decode([ids[row] for row in changed]).strip(), decode(ids[: changed[0]])


@pytest.mark.parametrize("name", ENCODERS)
@pytest.mark.parametrize(
    ("text", "word", "before"),
    [
        ("A cat, somersaults.", "somersaults", "cat,"),
        ("The user's video: camera, movements, assistant", "movements", "camera,"),
        ("A helpful dog, assistant", "assistant", "dog,"),
        ('A sign reads "go", a (dog:1.2), runs, 2 cats', "runs", ","),
        ("A (dog:1.2), 2, cats", "2", ","),
        ("A quiet meadow, " * 30 + "a dog, runs", "runs", "dog,"),
    ],
    ids=["pieces", "template's words", "template's tail", "quotes", "weights", "chunks"],
)
def test_only_the_words_rows_are_perturbed(name, text, word, before):
    _, spelt, preceding = changed_rows(name, text, word)
    # Some vocabularies join a comma to the word beside it.
    assert spelt.replace(" ", "").strip(",") == word
    assert (preceding + spelt).replace(" ", "").rstrip(",").endswith(before + word)


@pytest.mark.parametrize("name", ["HunyuanVideo 1.5", "Kandinsky 5", "MiniMax H3", "LTX-2", "SDXL"])
def test_characters_that_span_tokens(name):
    assert changed_rows(name, "小猫，蹦跶，跳跃", "蹦跶")[1] == "蹦跶"


@pytest.mark.parametrize("name", ENCODERS)
def test_noise_is_absolute_on_t5_and_relative_to_the_words_rows_elsewhere(name):
    ((rows, _),) = positive = encode(clip_of(name), "dog, runs", WordChoice(words="runs"))
    (mark,) = marks_in(positive, "")
    rms = rows[:, sorted(set().union(*mark.token_indices.values()))].square().mean().sqrt()
    scale = 1.0 if ENCODERS[name][2] == "t5xxl" else float(rms) / 0.076
    ((noisy, _),) = perturbed_conditioning(positive, 10.0, 0)
    expected = 10 * scale * draw_noise(rows.shape[-1], 0).abs().max()
    assert float((noisy - rows).abs().max()) == pytest.approx(float(expected), rel=1e-2)


@torch.inference_mode()
def test_noise_comes_before_the_connector_when_ltx_2s_text_encoder_runs_it():
    clip, model = clip_of("LTX-2", connected=True), model_of("LTX-2")
    given = []
    connector = clip.cond_stage_model.audio_embeddings_connector
    with connector.register_forward_pre_hook(lambda _, args: given.append(args[0].clone())):
        ((rows, extras),) = positive = encode(clip, "a dog runs and a cat", WordChoice())
        ((noisy, _),) = perturbed_conditioning(positive, 1.0, 0)
    before, after = given
    expected, _, _ = changed_rows("LTX-2", "a dog runs and a cat", "runs")
    assert (before != after).any(-1)[0].nonzero()[:, 0].tolist() == expected
    assert (noisy != rows).any(-1).all()

    # The same weights in the diffusion model must guide in the same way.
    mark = replace(
        extras[KEY], fingerprint=fingerprint_of(before, 1), is_mixed=False, connector=None
    )
    unprocessed = [[before, {KEY: mark, "unprocessed_ltxav_embeds": True}]]
    results = [sampled("LTX-2", motion_cfg(model), (p, p)) for p in (positive, unprocessed)]
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-3)
    assert not torch.allclose(results[0], sampled("LTX-2", model, (positive, positive)))


def test_an_encoder_that_hides_ltx_2s_connector_is_refused():
    clip = SimpleNamespace(**vars(clip_of("LTX-2")))
    clip.encode_from_tokens_scheduled = lambda _: [[torch.ones(1, 1024, 2), {}]]
    with pytest.raises(ValueError, match="connector"):
        encode(clip, "a dog runs", WordChoice())


SCENE = "A dog somersaults in the Picture"


@pytest.mark.parametrize("word", ["A", "somersaults", "Picture"])
def test_words_are_found_after_hunyuan_videos_picture(word):
    clip = MotionWords.execute(clip_of("HunyuanVideo 1.0"), words=word).args[0]
    vision = SimpleNamespace(mm_projected=torch.zeros(1, 576, 4))
    (positive,) = TextEncodeHunyuanVideo_ImageToVideo.execute(clip, vision, SCENE, 4).args
    changed, spelt, _ = spelt_by_noise(clip, positive)
    # This tokenizer drops spaces, so a token may hold a letter or two of the next word.
    assert word in spelt.replace(" ", "")
    assert len(spelt.replace(" ", "")) <= len(word) + 4
    assert min(changed) >= 576 // 4


@pytest.mark.parametrize("word", ["A", "somersaults", "Picture"])
@pytest.mark.parametrize("kinds", [["image"], ["image", "image", "audio"], ["audio"]])
def test_words_are_found_after_h3s_references(kinds, word):
    clip = MotionWords.execute(clip_of("MiniMax H3"), words=word).args[0]
    items = [{"type": kind, "data": torch.zeros(7, 1)} for kind in kinds]
    positive = clip.encode_from_tokens_scheduled(clip.tokenize(SCENE, minimax_ref_items=items))
    _, spelt, before = spelt_by_noise(clip, positive)
    assert spelt == word
    assert before.rpartition(">")[2].strip(": ") == SCENE[: SCENE.index(word)].strip()


def test_tokens_that_a_node_mixes_from_two_prompts_keep_the_main_one():
    clip = MotionWords.execute(clip_of("Kandinsky 5")).args[0]
    tokens = clip.tokenize("a cat jumps")
    tokens["qwen25_7b"] = clip.tokenize("a dog runs")["qwen25_7b"]
    assert spelt_by_noise(clip, clip.encode_from_tokens_scheduled(tokens))[1] == "runs"
