"""What MotionCFG and Motion Amount share: a run that pushes some words and fades others."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from torch import Tensor

from ...guidance.events import time_shares
from ...guidance.perturbation import fade
from ...guidance.turns import WHOLE_CLIP, Span, turns
from ...prompt.reading import Word
from ..families import family_of
from ..sampling.conds import with_text
from ..sampling.contrast import Contrast, Refine
from ..sampling.run import SamplerRun
from ..scoped import replaced
from ..text.marked_prompt import Cond, MarkedPrompt

FADE_LEVEL = 0.5
"""Calmed words stay faded down to this level, or the model would take their motion up later."""

Strengths = Mapping[Word, float]
Perturb = Callable[[Tensor, MarkedPrompt, Strengths, float], Tensor]
"""(the encoder's output, its mark, the words to perturb, the step's sigma)"""


def by_token(mark: MarkedPrompt, strengths: Strengths) -> dict[int, float]:
    return {i: value for word, value in strengths.items() for i in mark.token_indices.get(word, ())}


def faded(source: Tensor, mark: MarkedPrompt, shares: Strengths) -> Tensor:
    """The prompt with these words blended into the rest of it."""
    chosen = by_token(mark, shares)
    others = {i for indices in mark.token_indices.values() for i in indices} - chosen.keys()
    return fade(source, chosen, sorted(others)) if chosen else source


def edited(embedding: Tensor, mark: MarkedPrompt, edit: Callable[[Tensor], Tensor]) -> Tensor:
    """`edit` acts where each token is still one word's: before LTX-2's connector."""
    connector = mark.connector
    return connector(edit(connector.source)).to(embedding) if connector else edit(embedding)


@dataclass(frozen=True, eq=False)
class Wording:
    """What to do with the words of one of the positive's conds."""

    mark: MarkedPrompt
    pushed: Strengths
    calmed: Strengths
    """Faded by these shares while the motion is settled."""
    dropped: Sequence[Word] = ()
    """Faded whole, on every step."""

    def faded_on(self, is_calm_step: bool) -> Strengths:
        return {**(self.calmed if is_calm_step else {}), **dict.fromkeys(self.dropped, 1.0)}


def wording_of(mark: MarkedPrompt, strengths: Strengths, dropped: Sequence[Word] = ()) -> Wording:
    """Noise has no sign, so a negative strength fades its word instead."""
    kept = {word: value for word, value in strengths.items() if word not in dropped}
    pushed = {word: value for word, value in kept.items() if value > 0}
    calmed = {word: min(-value, 1.0) for word, value in kept.items() if value < 0}
    return Wording(mark, pushed, calmed, dropped)


class WordGuidance:
    """One run's predictions. `wordings` has an entry for each cond of the positive."""

    def __init__(
        self,
        run: SamplerRun,
        wordings: Sequence[Wording | None],
        window: Sequence[int],
        scale: float,
        perturb: Perturb,
        refine: Refine | None,
    ) -> None:
        self.run, self.scale, self.perturb, self.refine = run, scale, perturb, refine
        self.family = family_of(run.model)
        self.conds = list(zip(run.positive, wordings, strict=True))
        self.wordings = [wording for wording in wordings if wording]
        # Where no perturbed prompt is in use the branches are equal, which would only turn CFG off.
        self.pushed_steps = run.while_active([c for c, w in self.conds if w and w.pushed], window)
        calmed = [cond for cond, wording in self.conds if wording and wording.calmed]
        self.calmed_steps = run.while_active(
            calmed, run.steps_down_to(FADE_LEVEL) if calmed else ()
        )
        self.positives: dict[bool, list[Cond]] = {}

        cond, shape = run.positive[0], run.noise.shape
        self.spans = self.family.latent_spans(shape, cond)
        seconds = self.family.seconds(self.family.grid(shape, cond), cond)
        self.times = {
            wording: wording.mark.reading.times(seconds) if len(self.spans) > 1 else {}
            for wording in self.wordings
        }
        times = {self.time_of(w, word) for w in self.wordings for word in w.pushed}
        # A short run has a step for one turn only, so the longest goes first. Among equals that is
        # the last, which holds all the words.
        self.turns = sorted(turns(times), key=lambda t: (round(t[1] - t[0], 2), t), reverse=True)
        self.pushes: dict[int, Tensor] = {}
        """Each turn's latest push, in its own frames. It holds while the others have theirs."""

    @property
    def steps(self) -> set[int]:
        return {*self.pushed_steps, *self.calmed_steps}

    def time_of(self, wording: Wording, word: Word) -> Span:
        return self.times[wording].get(word, WHOLE_CLIP)

    def predict(self, step: int, executor: Any, *call: Any) -> Tensor:
        guider, is_calm = self.run.guider, step in self.calmed_steps
        if is_calm not in self.positives:
            self.positives[is_calm] = [self.positive(*pair, is_calm) for pair in self.conds]
        with replaced(guider, conds={**guider.conds, "positive": self.positives[is_calm]}):
            if step not in self.pushed_steps:
                return executor(*call)
            turn = self.pushed_steps.index(step) % len(self.turns)
            perturbed = [self.perturbed(*pair, step, self.turns[turn]) for pair in self.conds]
            refine = self.refine if self.turns == [WHOLE_CLIP] else partial(self.timed, turn)
            return Contrast(self.run, perturbed, self.scale, refine).predict(executor, *call)

    def positive(self, cond: Cond, wording: Wording | None, is_calm: bool) -> Cond:
        if not (wording and (shares := wording.faded_on(is_calm))):
            return cond
        edit = partial(faded, mark=wording.mark, shares=shares)
        changed = with_text(self.family, cond, partial(edited, mark=wording.mark, edit=edit))
        return {**changed, "uuid": cond["uuid"]}

    def perturbed(self, cond: Cond, wording: Wording | None, step: int, turn: Span) -> Cond:
        if not wording:
            return with_text(self.family, cond, lambda text: text)
        # A finished action still counts, since it decides where the next one starts.
        due = {
            word: strength
            for word, strength in wording.pushed.items()
            if self.time_of(wording, word)[0] < turn[1]
        }

        def edit(source: Tensor) -> Tensor:
            source = faded(source, wording.mark, wording.faded_on(step in self.calmed_steps))
            return self.perturb(source, wording.mark, due, self.run.sigmas[step])

        return with_text(self.family, cond, partial(edited, mark=wording.mark, edit=edit))

    def timed(self, turn: int, push: Tensor, positive: Tensor) -> Tensor:
        cond = self.run.positive[0]
        push = self.family.without_audio(self.refine(push, positive) if self.refine else push, cond)
        shares = time_shares(self.spans, *self.turns[turn])
        self.family.video(push, cond).mul_(shares.nan_to_num().to(push)[:, None, None])
        self.pushes[turn] = push
        return sum(self.pushes.values(), 0 * push)

    def describe(self) -> list[str]:
        """What became of the words, once the run is over."""
        pushed, calmed = (
            ", ".join(word.text for wording in self.wordings for word in getattr(wording, kind))
            for kind in ("pushed", "calmed")
        )
        lines = [f"words: {pushed}"] if pushed else []
        if 0 < (count := len(self.pushed_steps)) < len(self.turns):
            parts = ", ".join(f"{a:.0%} to {b:.0%}" for a, b in sorted(self.turns[:count]))
            lines.append(
                f"pushed only in {parts} of the clip, as each action takes a step (to push them "
                "together and loosen their order, give each verb @0-1 in `words`)"
            )
        if calmed:
            steps = len(self.run.reached.intersection(self.calmed_steps))
            lines.append(f"calmed on {steps} of {len(self.run.sigmas) - 1} steps: {calmed}")
        return lines
