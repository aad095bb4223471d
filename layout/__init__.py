"""Boxes over time: where they come from, and which words they belong to."""
