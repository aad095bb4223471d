"""The parts of a prompt that instruct ComfyUI and are no words: weights, embeddings, LoRA tags."""

import re

WEIGHT = re.compile(r":\s{0,9}[-+]?[\d.]{1,19}\s{0,9}(?=\))")
"""The end of (word:1.2)."""
EMBEDDING = re.compile(r"(?<![^\s()])embedding:\s{0,9}[^\s()<\[]+")
# ComfyUI hands these to the text encoder as they stand, but they say nothing of the scene.
_INERT = re.compile(
    r"<[a-z_]{1,20}:[^<>\n]{0,200}>"  # <lora:name:0.8>
    r"|\bembedding:[^\s,()]+"
    r"|:\s{0,9}[-+]?[\d.]{1,19}\s{0,9}(?=\])"
    r"|\\(?=[()\[\]])",
    re.IGNORECASE,
)


def blank(text: str, *patterns: re.Pattern[str]) -> str:
    """The text with spaces in place of what the patterns match, so that every span holds."""
    for pattern in patterns:
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return text


def blank_markup(text: str) -> str:
    return blank(text, WEIGHT, _INERT, EMBEDDING)
