"""Nodes for more or less motion."""
