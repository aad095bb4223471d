"""Tiny random stand-ins for all that a video workflow loads, so that any graph runs on a CPU."""
