"""Nodes that bring a language model in."""
