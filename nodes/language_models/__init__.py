"""Nodes that bring a language model in."""

from .from_clip import LanguageModelClip
from .from_transformers import LanguageModelTransformers
from .question import LanguageModelQuestion
from .reply import LanguageModelReply

NODES = (
    LanguageModelClip,
    LanguageModelTransformers,
    LanguageModelQuestion,
    LanguageModelReply,
)
