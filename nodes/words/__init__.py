"""Nodes that find the words to guide."""

from .motion_token_extract import MotionTokenExtract

NODES = (MotionTokenExtract,)
