"""Nodes that find the words to guide."""

from .motion_token_extract import MotionTokenExtract
from .motion_words import MotionWords

NODES = (
    MotionWords,
    MotionTokenExtract,
)
