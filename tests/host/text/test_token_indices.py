import io
import time
from types import SimpleNamespace

import comfy.text_encoders.flux
import comfy.text_encoders.lt
import comfy.text_encoders.wan
import pytest
import sentencepiece
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from motion_guidance.host.text.encoders import encoder_of
from motion_guidance.host.text.tokens import pieces_of
from motion_guidance.prompt.reading import Word
from motion_guidance.prompt.token_indices import align

SENTENCES = ["一只小猫在草地上奔跑，然后跳跃。", "a small dog runs, then it jumps.", "café naïve"]
WORDS = "a dog runs running jumps somersaults café NAÏVE ＲＵＮＳ 3 ﬂies"
GAPS = [" ", ", ", ".\n", "  ", "! ", "，", " - ", "\t", "... "]


def tokenizing(tokenizer):
    """The two attributes of a CLIP that tracing reads, without an encoder's weights."""
    return SimpleNamespace(tokenizer=tokenizer, tokenize=tokenizer.tokenize_with_weights)


@pytest.fixture(scope="module")
def vocabulary():
    """Built as umT5's is: unigram pieces, and bytes for the characters that it lacks."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*SENTENCES, "小猫 奔跑 dog runs"] * 20),
        model_writer=model,
        vocab_size=330,
        hard_vocab_limit=False,
        byte_fallback=True,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    return {"spiece_model": model.getvalue()}


@pytest.fixture(scope="module")
def multilingual(vocabulary):
    return tokenizing(comfy.text_encoders.wan.WanT5Tokenizer(tokenizer_data=vocabulary))


def token_indices_of(clip, tokens, text, words):
    encoder = encoder_of(tokens)
    tokenizer, chunks = encoder.tokenizer_of(clip), tokens[encoder.key]
    pieces = pieces_of(encoder, tokenizer, chunks, sum(map(len, chunks)))
    return align(text, words, pieces, reads_embeddings=tokenizer.embedding_directory is not None)


def trace(clip, marked):
    """The rows of the word between « and », and the pieces in them."""
    start, end = marked.index("«"), marked.index("»") - 1
    text = marked.replace("«", "").replace("»", "")
    word = Word(start, end, text[start:end])
    tokens = clip.tokenize(text)
    rows = token_indices_of(clip, tokens, text, [word])[word]
    ((key, (chunk,)),) = tokens.items()
    names = getattr(clip.tokenizer, f"clip_{key}").inv_vocab
    return rows, [names[chunk[row][0]] for row in rows]


@pytest.mark.parametrize(
    ("marked", "rows", "spelling"),
    [
        ("The dog «runs»", (2,), "runs"),
        ("The dog «jumps»", (2, 3), "jumps"),
        ("runs runs «runs» runs", (2,), "runs"),
        ("dog,«runs»!", (2, 3), "runs"),
        ("The dog («runs»:1.2) fast", (2,), "runs"),
        ("(dog:1.2) «2» (cat:2) 2", (1,), "2"),
        ("((The dog):0.5) («runs»)", (2,), "runs"),
        ("The dog \\( «runs»\\)", (3,), "runs"),
        ("The dog\n\n«runs»\r\nfast", (2,), "runs"),
        ("The «café» runs", (1,), "café"),
        ("The «cafe\u0301» runs", (1,), "café"),
        ("The dog «ｒｕｎｓ»，fast", (2,), "runs"),
        ("😀 «un» runs", (2,), "un"),
        ("The dog " * 300 + "«runs»", (600,), "runs"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_word_gets_its_own_rows(clip, marked, rows, spelling):
    found, pieces = trace(clip, marked)
    assert (found, "".join(pieces).lstrip("▁")) == (rows, spelling)


def test_a_word_outside_the_vocabulary_gets_no_rows_and_shifts_no_other(clip):
    assert trace(clip, "小猫«奔跑» runs")[0] == ()
    assert trace(clip, "小猫奔跑 «runs»")[1] == ["▁runs"]


@pytest.mark.parametrize(
    ("marked", "spelling"),
    [
        ("一只小猫，在草地上«奔跑»。", "奔跑"),
        ("小猫（«跳跃»）, a dog runs", "跳跃"),
        ("小猫奔跑，a dog «runs»，跳跃", "runs"),
        ("(小猫«奔跑»:1.3)", "奔跑"),
        ("小猫蹦«跶»蹿", "<0xE8><0xB7><0xB6>"),
        ("😀«𠮷»", "<0xF0><0xA0><0xAE><0xB7>"),
    ],
)
def test_chinese_and_mixed_prompts(multilingual, marked, spelling):
    assert "".join(trace(multilingual, marked)[1]).lstrip("▁") == spelling


def test_embeddings_take_rows_but_spell_nothing(tmp_path):
    save_file({"t5xxl": torch.zeros(5, 4096)}, tmp_path / "runs.safetensors")
    clip = tokenizing(comfy.text_encoders.lt.LTXVT5Tokenizer([str(tmp_path)]))
    rows, pieces = trace(clip, "dog «runs»")
    for name, extra in (("runs", 5), ("runs_missing", 0)):
        shifted = tuple(row + extra for row in rows)
        assert trace(clip, f"dog embedding:{name} «runs»") == (shifted, pieces)


def test_wan_loads_no_embeddings_and_reads_their_names_as_text(clip):
    rows, _ = trace(clip, "dog embedding:runs «runs»")
    ids = [token for token, _ in clip.tokenize("dog embedding:runs runs")["umt5xxl"][0]]
    assert rows == (ids.index(1) - 1,)


def test_plain_t5_is_traced():
    clip = tokenizing(comfy.text_encoders.lt.LTXVT5Tokenizer())
    assert trace(clip, "The (dog:1.1) «jumps»") == ((2, 3), ["▁jump", "s"])


def test_other_encoders_are_refused():
    with pytest.raises(ValueError, match=r"cannot trace words.*Wan"):
        trace(tokenizing(comfy.text_encoders.flux.FluxTokenizer()), "dog «runs»")


def assert_agrees_with_sentencepiece(clip, parts):
    text, words = "", []
    for spelling, gap in parts:
        words.append(Word(len(text), len(text) + len(spelling), spelling))
        text += spelling + gap
    processor = clip.tokenizer.clip_umt5xxl.tokenizer.tokenizer
    found = processor.encode(text, return_type="offset_mapping", add_eos=False)
    spans = list(found["offsets"])
    # Of the pieces of one character (its bytes, a ligature's letters), only the last has a span.
    for row in reversed(range(len(spans) - 1)):
        if spans[row][0] == spans[row][1]:
            spans[row] = spans[row + 1]
    rows = token_indices_of(clip, clip.tokenize(text), text, words)
    for word in words:
        assert rows[word] == tuple(
            row
            for row, (start, end) in enumerate(spans)
            if start < word.end and word.start < end and found["pieces"][row] != "▁"
        )


@given(st.lists(st.tuples(st.sampled_from(WORDS.lower().split()), st.sampled_from(GAPS))))
def test_rows_agree_with_sentencepiece_in_english(clip, parts):
    assert_agrees_with_sentencepiece(clip, [(w.replace("ï", "i"), gap) for w, gap in parts])


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*WORDS.split(), "小猫", "奔跑", "蹦跶", "𠮷"]),
            st.sampled_from([*GAPS, "", "。", "😀"]),
        )
    )
)
def test_rows_agree_with_sentencepiece_in_mixed_text(multilingual, parts):
    assert_agrees_with_sentencepiece(multilingual, parts)


def test_time_grows_about_linearly(clip):
    def seconds(repeats):
        text = "A (dog:1.2) runs, 奔跑. " * repeats
        tokens = clip.tokenize(text)
        start = time.process_time()
        token_indices_of(clip, tokens, text, [Word(0, 1, "A")])
        return time.process_time() - start

    assert min(seconds(900) for _ in range(3)) < 30 * min(seconds(90) for _ in range(3))
