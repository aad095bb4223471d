"""Encode a prompt as the host does, and mark the result. Both word nodes come through here."""

from collections.abc import Callable, Hashable
from functools import partial
from hashlib import blake2b
from itertools import zip_longest
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from ..requirements import require_packages
from .cache import cached
from .connector import Connector, connectors_run_by
from .encoded_prompt import EncodedPrompt, fingerprint_of
from .encoders import encoder_of
from .marked_prompt import KEY, Conditioning
from .marked_tensor import carrying
from .tokens import pieces_of
from .word_choice import WordChoice

Encoded = tuple[Conditioning, list[Connector]]


def check_ready(clip: Any) -> None:
    """A word node runs before all that needs words, so a job that cannot work ends there."""
    require_packages()
    if clip is None:
        raise ValueError(
            "The clip input is empty: this checkpoint holds no text encoder. Load one with "
            "Load CLIP."
        )


def encode(clip: Any, text: str, choice: WordChoice) -> Conditioning:
    """What CLIP Text Encode gives, marked."""
    tokens = clip.tokenize(text)
    run = partial(with_connectors, clip, partial(clip.encode_from_tokens_scheduled, tokens))
    encoded = cached(clip, request_of(clip, tokens), run, "text encoder")
    return marked(clip, tokens, text, choice, encoded)


def with_connectors(clip: Any, run: Callable[[], Conditioning]) -> Encoded:
    with connectors_run_by(clip) as connectors:
        return run(), connectors


def request_of(clip: Any, *arguments: object) -> Hashable:
    """Equal for two calls of one text encoder that must give the same result."""

    def digest(tensor: Tensor) -> object:
        data = tensor.detach().cpu().contiguous().flatten().view(torch.uint8).numpy()
        return tensor.shape, blake2b(data.data).digest()

    # A video LoRA's loader gives the CLIP a new id for its patches, and no patches.
    patches = clip.patcher.patches_uuid if clip.patcher.patches else None
    return patches, clip.layer_idx, repr(tree_map_only(Tensor, digest, arguments))


def marked(
    clip: Any, tokens: dict[str, Any], text: str, choice: WordChoice, encoded: Encoded
) -> Conditioning:
    encoder = encoder_of(tokens)
    tokenizer = encoder.tokenizer_of(clip)
    conditioning = []
    for (embedding, extras), connector in zip_longest(*encoded):
        if encoder.has_connector and not (connector or extras.get("unprocessed_ltxav_embeds")):
            raise ValueError(
                "This text encoder hides its output from before LTX-2's connector, which mixes "
                "the words. Load it with Load LTXV Audio Text Encoder."
            )
        source = connector.source if connector else embedding
        pieces = pieces_of(encoder, tokenizer, tokens[encoder.key], source.shape[1])
        prompt = EncodedPrompt(
            text,
            choice,
            tuple(pieces),
            # At least one token, or the mark of an empty prompt would fit every embedding.
            fingerprint_of(embedding, max(len(pieces), 1)),
            encoder.is_t5,
            encoder.reads_weights,
            encoder.reads_embeddings and tokenizer.embedding_directory is not None,
            is_mixed=connector is not None,
            connector=connector,
        )
        conditioning.append([carrying(embedding, [(0, prompt)]), {**extras, KEY: prompt}])
    return conditioning
