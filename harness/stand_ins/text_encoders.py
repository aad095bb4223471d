"""Each family's real tokenizer, template and crop, around a network that only looks tokens up."""

import io
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import comfy.ops
import comfy.sd
import sentencepiece
import torch
from comfy.sd1_clip import SDClipModel
from torch import Tensor

from ..random_families import POOLED_WIDTH, TEXT_WIDTH, randomise
from .models import first_match

VOCABULARY = 4096
PICTURE_TOKENS = 6
BYT5_WIDTH = 1472
# A module in `comfy.text_encoders`, its tokenizer, and the encoder's class or what makes that.
ENCODERS = {
    "minimax": ("minimax", "MiniMaxH3Tokenizer", "MiniMaxH3TEModel"),
    "gemma": ("lt", "LTXAVGemmaTokenizer", "LTXAVTEModel"),
    "ltxv": ("lt", "LTXVT5Tokenizer", "ltxv_te"),
    "hunyuan_video_15": ("hunyuan_video", "HunyuanVideo15Tokenizer", "hunyuan_image.te"),
    "hunyuan_video": ("hunyuan_video", "HunyuanVideoTokenizer", "HunyuanVideoClipModel"),
    "kandinsky": ("kandinsky5", "Kandinsky5Tokenizer", "Kandinsky5TEModel"),
    "cogvideox": ("cogvideo", "CogVideoXTokenizer", "cogvideo_te"),
    "wan": ("wan", "WanT5Tokenizer", "te"),
}


class Lookup(torch.nn.Module):
    """Stands in for a language model: a token's embedding is its entry in a random table."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = comfy.ops.manual_cast.Embedding(VOCABULARY, width)
        self.table.register_forward_pre_hook(lambda _, ids: ids[0] % VOCABULARY)

    def get_input_embeddings(self) -> Any:
        return self.table

    def preprocess_embed(self, _: Any, device: torch.device) -> tuple[Tensor, None]:
        """A picture takes several places in the embedding, for its one token."""
        return self.table(torch.arange(PICTURE_TOKENS, device=device)), None

    def forward(self, *_: Any, embeds: Tensor, embeds_info: Any, **more: Any) -> tuple[Tensor, ...]:
        # MiniMax H3's encoder reads which places hold text.
        self.last_token_tags = torch.ones(embeds.shape[1], dtype=torch.long)
        for picture in embeds_info:
            self.last_token_tags[picture["index"] - 1 : picture["index"] + picture["size"] + 1] = 0
        layers = embeds[:, None] if more["intermediate_output"] == "all" else embeds
        return embeds, layers, embeds.mean(1)[:, :POOLED_WIDTH]


def byte_vocabulary() -> bytes:
    """The host ships none for Gemma or umT5. This has their special ids, and spells by bytes."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a dog runs and a cat jumps"] * 20),
        model_writer=model,
        vocab_size=300,
        hard_vocab_limit=False,
        byte_fallback=True,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        bos_piece="<bos>",
        minloglevel=2,
    )
    return model.getvalue()


def shrunk(encoder: Any) -> Any:
    """An encoder that was built on the meta device, with small weights in place of its own."""
    for name, module in list(encoder.named_modules()):
        if isinstance(module, SDClipModel):
            module.transformer = Lookup(BYT5_WIDTH if "byt5" in name else TEXT_WIDTH)
    if hasattr(encoder, "text_embedding_projection"):
        encoder.text_embedding_projection = torch.nn.Linear(TEXT_WIDTH, TEXT_WIDTH)
    randomise(encoder.to_empty(device="cpu"))
    return encoder


def clip_for(name: str) -> Any:
    module, tokenizer, encoder = first_match(ENCODERS, name)
    encoder_module, _, encoder = encoder.rpartition(".")
    make = getattr(import_module(f"comfy.text_encoders.{encoder_module or module}"), encoder)
    encoder_class = make if isinstance(make, type) else make()

    def build(dtype: torch.dtype, **_: Any) -> Any:
        with torch.device("meta"):
            hollow = encoder_class(device="meta", dtype=dtype)
        return shrunk(hollow)

    return comfy.sd.CLIP(
        SimpleNamespace(
            params={},
            clip=build,
            tokenizer=getattr(import_module(f"comfy.text_encoders.{module}"), tokenizer),
        ),
        tokenizer_data={"spiece_model": byte_vocabulary()},
        model_options={"dtype": torch.float32},
    )
