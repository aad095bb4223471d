"""Gradients on the latent, through a model that was loaded for inference."""
