"""Nodes that measure and compare."""
