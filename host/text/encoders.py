"""The text encoders whose tokens the pack can read."""

import re
from dataclasses import dataclass
from typing import Any

BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")
CONTROL_PIECE = re.compile(r"<(unk|pad|/?s|bos|eos|\|\w+\|)>")
TURN_ENDS = ("<|im_end|>", "<|eot_id|>")
# A byte-level vocabulary writes visible bytes as themselves, and the others from U+0100 up.
VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_OF = {chr(byte): byte for byte in VISIBLE} | {
    chr(256 + place): byte for place, byte in enumerate(sorted({*range(256)} - {*VISIBLE}))
}


@dataclass(frozen=True)
class Encoder:
    """How one kind of text encoder turns a prompt into tokens."""

    key: str
    """Names the tokens that become the embedding."""
    beside: tuple[str, ...] = ()
    """Encoders that may come with it and add no tokens to it."""
    is_t5: bool = False
    byte_level: bool = False
    reads_weights: bool = True
    reads_embeddings: bool = True
    crops_tail: bool = False
    """Whether the embedding ends with the user's turn, and not with the template."""
    has_connector: bool = False
    """Whether LTX-2's connector follows it, which mixes the words."""

    def tokenizer_of(self, clip: Any) -> Any:
        return getattr(clip.tokenizer, f"clip_{self.key}", None) or getattr(
            clip.tokenizer, self.key
        )

    def spelling(self, piece: str) -> bytes:
        """The piece's share of the prompt, in UTF-8."""
        if CONTROL_PIECE.fullmatch(piece):
            return b""
        if self.byte_level:
            return bytes(BYTE_OF[c] for c in piece.removesuffix("</w>") if c in BYTE_OF)
        byte = BYTE_PIECE.fullmatch(piece)
        return bytes.fromhex(byte[1]) if byte else piece.encode()


ENCODERS = (
    Encoder("umt5xxl", is_t5=True),
    Encoder("t5xxl", is_t5=True),
    Encoder("llama", beside=("l",), byte_level=True, crops_tail=True),
    Encoder("qwen25_7b", beside=("l", "byt5"), byte_level=True, reads_weights=False),
    Encoder("qwen3vl_32b", byte_level=True, reads_weights=False, reads_embeddings=False),
    Encoder("gemma3_12b", reads_weights=False, reads_embeddings=False, has_connector=True),
    Encoder("gemma4", reads_weights=False, reads_embeddings=False, has_connector=True),
    Encoder("g", beside=("l",), byte_level=True),
    Encoder("l", byte_level=True),
)


def encoder_of(tokens: dict[str, Any]) -> Encoder:
    for encoder in ENCODERS:
        if encoder.key in tokens and tokens.keys() <= {encoder.key, *encoder.beside}:
            return encoder
    raise ValueError(
        f"Motion Guidance cannot trace words through this text encoder ({', '.join(tokens)}). "
        "Connect the CLIP of a family in docs/families.md, such as Wan (Load CLIP, type wan)."
    )
