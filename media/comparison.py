"""Clips measured against each other, in words, figures and pictures."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from torch import Tensor

from .box_preview import as_image
from .clip_grid import clip_grid
from .curve import draw_curve
from .motion_measures import Motion, measure, palette, size_at
from .trade_off import Point, damage, suggest

MOST_CLIPS = len(ascii_uppercase)


class Comparison:
    """Measures clips at one scale. The plain one is the first, or that of the amount nearest 0."""

    def __init__(
        self,
        clips: Sequence[Tensor],
        labels: Sequence[str],
        amounts: Sequence[float] = (),
        advance: Callable[[int], None] = lambda _: None,
    ) -> None:
        """`amounts` belong to the first clips."""
        self.clips, self.labels, self.amounts = clips, labels, amounts
        self.height = min(clip.shape[1] for clip in clips)
        self.motions = [measure(clip, self.height, advance) for clip in clips]
        plain = min(range(len(amounts)), key=lambda i: abs(amounts[i]), default=0)
        base, colours = self.motions[plain], palette(clips[plain])
        self.points = {
            i: Point(labels[i], motion.subjects, damage(motion, palette(clips[i]), base, colours))
            for i, motion in enumerate(self.motions)
            if motion and base
        }
        on_curve = range(len(amounts) or len(clips))
        self.order = [i for i in on_curve if i in self.points]
        if amounts:
            self.order.sort(key=lambda i: amounts[i])
        self.best, self.reason = None, ""
        if len(self.order) > (1 if amounts else 2):
            points = [self.points[i] for i in self.order]
            place, self.reason = suggest(points, self.order.index(plain))
            self.best = self.order[place]

    @property
    def amount(self) -> float | None:
        return self.amounts[self.best] if self.amounts and self.best is not None else None

    def line(self, index: int) -> str:
        if not (motion := self.motions[index]):
            return "One frame, so no motion"
        harm = f"  damage {self.points[index].damage:.2f}" if index in self.points else ""
        return f"subjects {motion.subjects:.2f}  camera {motion.camera:.2f}{harm}"

    def summary(self) -> str:
        lines = (
            [] if self.best is None else [f"Suggested: {self.labels[self.best]}, as {self.reason}."]
        )
        for index, (label, motion) in enumerate(zip(self.labels, self.motions, strict=True)):
            totals = f"  FLOW {motion.flow:.2f}  SSIM {motion.ssim:.3f}" if motion else ""
            lines.append(f"{label}: {self.line(index)}{totals}")
        return "\n".join(lines)

    def figures(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for index, (clip, motion) in enumerate(zip(self.clips, self.motions, strict=True)):
            height, width = size_at(clip, self.height)
            found[ascii_lowercase[index]] = {
                "label": self.labels[index],
                **({"amount": self.amounts[index]} if index < len(self.amounts) else {}),
                **(asdict(motion) if motion else {field.name: None for field in fields(Motion)}),
                "damage": self.points[index].damage if index in self.points else None,
                **{"frames": len(clip), "width": width, "height": height},
            }
        if self.best is not None:
            best = {"clip": ascii_lowercase[self.best], "amount": self.amount}
            found["suggested"] = {**best, "reason": self.reason}
        return found

    def grid(self) -> Tensor:
        return clip_grid(self.clips, self.labels, [*map(self.line, range(len(self.clips)))])

    def curve(self) -> Tensor:
        names = [f"{self.amounts[i]:g}" if self.amounts else ascii_uppercase[i] for i in self.order]
        best = None if self.best is None else self.order.index(self.best)
        return as_image([draw_curve([self.points[i] for i in self.order], names, best)])
