"""Layouts as text."""
