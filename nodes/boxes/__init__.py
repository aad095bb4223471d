"""Nodes that say where each subject goes."""
