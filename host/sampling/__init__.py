"""A run of the host's sampler, and the places where a method can act in it."""
