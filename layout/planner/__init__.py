"""Layouts made from the prompt."""
