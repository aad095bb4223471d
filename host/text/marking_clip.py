"""A CLIP that marks whatever any node encodes with it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from .cache import cached
from .encoders import encoder_of
from .encoding import marked, request_of, with_connectors
from .marked_prompt import Conditioning
from .word_choice import WordChoice

Result = TypeVar("Result")
# What nodes change on a CLIP's patcher, beside the weights.
PATCHES = ("object_patches", "injections", "forced_hooks")


class Chunks(list[Any]):
    """One encoder's tokens with their prompt. Nodes mix the tokens of several calls by encoder."""

    text: str


@dataclass(frozen=True)
class Marking:
    """What the clones of one Motion Words' CLIP share."""

    origin: Any
    """The CLIP that went into the node. It outlives a change to `words`, so it owns the cache."""
    choice: WordChoice
    on_prompt: Callable[[str], None]


class MarkingClip:
    """Stands in for a CLIP of any class, and passes on all that is not about encoding."""

    _clip: Any
    _marking: Marking

    def __init__(self, clip: Any, marking: Marking) -> None:
        vars(self).update(_clip=clip, _marking=marking)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_clip"), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._clip, name, value)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """For nodes that check what they were given with `isinstance`."""
        return type(self._clip)

    def __copy__(self) -> Any:
        return self.clone()

    def clone(self, *args: Any, **kwargs: Any) -> Any:
        return MarkingClip(self._clip.clone(*args, **kwargs), self._marking)

    def tokenize(self, text: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
        tokens = dict(self._clip.tokenize(text, *args, **kwargs))
        for key, chunks in tokens.items():
            if isinstance(chunks, list):
                tokens[key] = Chunks(chunks)
                tokens[key].text = text
        return tokens

    def encode_from_tokens_scheduled(self, tokens: Any, *args: Any, **kwargs: Any) -> Conditioning:
        run = partial(self._clip.encode_from_tokens_scheduled, tokens, *args, **kwargs)
        return self._marked(tokens, run, args, kwargs)

    def encode_from_tokens(
        self, tokens: Any, return_pooled: bool | str = False, return_dict: bool = False
    ) -> Any:
        def run() -> Conditioning:
            extras = self._clip.encode_from_tokens(tokens, return_pooled, return_dict=True)
            return [[extras.pop("cond"), extras]]

        ((embedding, extras),) = self._marked(tokens, run, return_pooled)
        if return_dict:
            return {"cond": embedding, **extras}
        return (embedding, extras["pooled_output"]) if return_pooled else embedding

    def encode(self, text: str) -> Any:
        return self.encode_from_tokens(self.tokenize(text))

    def generate(self, tokens: Any, *args: Any, **kwargs: Any) -> Any:
        """A prompt enhancer's answer is kept too, or a change to `words` would rewrite it."""
        run = partial(self._clip.generate, tokens, *args, **kwargs)
        is_seeded = kwargs.get("seed") is not None or not kwargs.get("do_sample", True)
        return self._cached(run, tokens, "generate", args, kwargs) if is_seeded else run()

    def _marked(self, tokens: Any, run: Callable[[], Conditioning], *more: object) -> Conditioning:
        chunks = tokens[encoder_of(tokens).key]
        if not isinstance(chunks, Chunks):
            return run()
        self._marking.on_prompt(chunks.text)
        encoded = self._cached(partial(with_connectors, self._clip, run), tokens, *more)
        return marked(self._clip, tokens, chunks.text, self._marking.choice, encoded)

    def _cached(self, run: Callable[[], Result], tokens: dict[str, Any], *more: object) -> Result:
        clip, origin = self._clip, self._marking.origin
        if any(getattr(clip.patcher, n) != getattr(origin.patcher, n) for n in PATCHES):
            return run()
        # A picture inside a subclass of list would be passed over, and not digested.
        lists = {key: list(v) if isinstance(v, Chunks) else v for key, v in tokens.items()}
        return cached(origin, request_of(clip, lists, *more), run, "text encoder")


def unmarked(clip: Any) -> Any:
    """The CLIP itself, so that the last word node on a wire decides."""
    return clip._clip if type(clip) is MarkingClip else clip


def marking(clip: Any, choice: WordChoice, on_prompt: Callable[[str], None]) -> Any:
    return MarkingClip(unmarked(clip), Marking(unmarked(clip), choice, on_prompt))
