"""Nodes that find the words to guide."""
