"""Exact measurements of the miniature's clips, read from their latents. Lengths are in cells.

Subjects
    exact: every frame has the named subjects, no others, and none oversized.
    distortion: RMS distance from clean discs at the same places, in the nouns' planes.
    ghost: the strongest trace of a subject where none should be; a full double is 1.
    single: there is no double and no ghost.
Motion, over the ground, of the subjects that are one of their kind
    travel: the way covered along the verb's axis by those that should move; 0 if lost.
    wrong: the share that move as their verb does not say.
    heading: the share of stated directions that are followed for at least a cell.
    swing: how far the moving subjects' parts swing; 0.42 in training clips, 0 for a cut-out.
    camera: how far the camera moves.
Boxes
    inside: the share of boxes and frames that hold the centre of their subject.
    end error, path error: from a subject to its moving box's centre, in the last frame and in all.
    size error: the last frame's radius against the scene's, where a box grows.
    unboxed travel: `travel` of the subjects without a box, beside some that have one.
From a picture
    first frame: RMS error of the first latent frame, over the picture's RMS.
    ground: RMS error of the ground that the picture shows, in later frames, over the ground's RMS.
    hole: the same for the ground that the picture's subjects hid.
Sequences
    happen: all the actions happen, in any order.
    order: they happen in the stated order.
    on time: and each starts within a latent frame of its time.
    leap: the subject's longest step from one latent frame to the next, where actions change.
    seam: the ground's largest change from one latent frame to the next there, over its RMS.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
import torch

from ..layout.model import Box
from . import planes
from .events import MOVED, handovers, happen
from .ground import camera_path, ground_error
from .scene import Scene
from .subjects import AREAS, distortion, follow, ghost, sightings, swing
from .world import NOUNS, VERBS, Array, frame_times

SCORES = (
    *("exact", "distortion", "ghost", "single", "travel", "wrong", "heading", "swing", "camera"),
    *("inside", "end error", "path error", "size error", "unboxed travel"),
    *("first frame", "ground", "hole", "happen", "order", "on time", "leap", "seam"),
)
GHOST = 0.25
BARE = 0.1

Samples = Iterator[tuple[str, float]]
"""Values by the name of their score. A clip's score is the mean of its values."""


class Reading:
    """What one latent [16, frame, y, x] shows."""

    def __init__(self, latent: torch.Tensor) -> None:
        self.planes: Array = planes.read_planes(latent).double().numpy()
        self.nouns = self.planes[planes.NOUNS] / planes.NOUN_GAIN
        self.texture = self.planes[planes.TEXTURE]
        self.bare = self.nouns.max(0) < BARE
        self.seen = sightings(self.nouns)
        self.camera = camera_path(self.texture, self.bare)
        self.times = frame_times(latent.shape[1])
        self.size = np.array([latent.shape[3], latent.shape[2]])

    def ground_path(self, noun: str) -> Array:
        """A subject that is ever lost goes nowhere."""
        path = follow(self.seen[noun])
        return path + self.camera if path is not None and all(self.seen[noun]) else 0 * self.camera

    def centre(self, box: Box) -> Array:
        return np.asarray((np.array(box[:2]) + np.array(box[2:]) / 2) * self.size)


def subject_scores(clip: Reading, scene: Scene) -> Samples:
    wanted = {group.noun: group.count for group in scene.groups}
    is_exact = all(
        len(frame) == wanted.get(noun, 0) and all(blob.area <= AREAS[1] for blob in frame)
        for noun, frames in clip.seen.items()
        for frame in frames
    )
    trace = ghost(clip.nouns, clip.seen, wanted)
    yield from {"exact": is_exact, "ghost": trace, "single": trace < GHOST}.items()
    yield "distortion", distortion(clip.nouns, clip.seen)


def motion_scores(clip: Reading, scene: Scene) -> Samples:
    yield "camera", float(np.linalg.norm(np.ptp(clip.camera, axis=0)))
    for group in (group for group in scene.groups if group.count == 1):
        path = clip.ground_path(group.noun)
        span = np.ptp(path, axis=0)
        axes = list({axis for verb in group.verbs if (axis := VERBS[verb].axis) is not None})
        yield "wrong", span.max() > MOVED and span.argmax() not in axes
        if group.heading:
            yield "heading", (path[-1, 0] - path[0, 0]) * group.heading > MOVED
        if axes:
            yield "travel", span[axes].sum()
            if scene.layout and not any(group.noun in track.name for track in scene.layout):
                yield "unboxed travel", span[axes].sum()
            if all(clip.seen[group.noun]):
                cover = clip.nouns[NOUNS.index(group.noun)]
                yield "swing", swing(clip.planes[planes.PART], cover, path - clip.camera)


def box_scores(clip: Reading, scene: Scene) -> Samples:
    for track in scene.layout:
        noun = next(noun for noun in NOUNS if noun in track.name)
        frames = clip.seen[noun]
        boxes = {frame: box for frame, time in enumerate(clip.times) if (box := track.at(time))}
        for frame, box in boxes.items():
            offsets = (np.abs(blob.centre - clip.centre(box)) for blob in frames[frame])
            yield "inside", any((2 * offset / clip.size <= box[2:]).all() for offset in offsets)
        centres = np.array([clip.centre(box) for box in boxes.values()])
        if len(centres) and np.ptp(centres, axis=0).max() > MOVED:
            path = follow(frames)
            # A subject that never shows is as far off as one that stays behind.
            errors = np.linalg.norm(
                centres - (centres[0] if path is None else path[[*boxes]]), axis=1
            )
            yield from {"end error": errors[-1], "path error": errors.mean()}.items()
        for disc in scene.discs:
            if disc.noun == noun and np.ptp(disc.radius):
                area = frames[-1][0].area if frames[-1] else 0
                yield "size error", abs(np.sqrt(area / np.pi) - disc.radius[-1])


def picture_scores(clip: Reading, scene: Scene) -> Samples:
    picture = planes.read_planes(scene.picture()).numpy()[:, 0]
    yield (
        "first frame",
        float(np.linalg.norm(clip.planes[:, 0] - picture) / np.linalg.norm(picture)),
    )
    truth = planes.read_planes(scene.clip(discs=[])).double().numpy()[planes.TEXTURE, 0]
    cover = picture[planes.NOUNS].max(0) / planes.NOUN_GAIN
    later = (clip.texture[:, 1:], clip.bare[1:], clip.camera[1:])
    yield "ground", ground_error(*later, truth, cover < BARE)
    yield "hole", ground_error(*later, truth, cover > 0.5)


def sequence_scores(clip: Reading, scene: Scene) -> Samples:
    for group in (group for group in scene.groups if group.then):
        path = clip.ground_path(group.noun)
        yield "happen", any(happen(verbs, path) for verbs in permutations(group.verbs))
        yield "order", happen(group.verbs, path)
        if not scene.cuts:
            continue
        cuts = np.interp(scene.cuts[1:-1], clip.times, np.arange(len(path)))
        yield "on time", any(np.abs(cuts - way).max() <= 1 for way in handovers(group.verbs, path))
        frames = cuts.astype(int).clip(max=len(path) - 2)
        yield "leap", np.linalg.norm(np.diff(path, axis=0), axis=1)[frames].max()
        yield "seam", max(seam(clip, frame) for frame in frames)


def seam(clip: Reading, frame: int) -> float:
    after = [frame + 1]
    step = clip.camera[after] - clip.camera[frame]
    before = (clip.texture[:, frame], clip.bare[frame])
    return ground_error(clip.texture[:, after], clip.bare[after], step, *before)


def measure(latent: torch.Tensor, scene: Scene, from_picture: bool = False) -> dict[str, float]:
    """The scores of one latent in the model's scale. A score that does not apply is NaN."""
    clip = Reading(latent)
    kinds = [subject_scores, motion_scores, box_scores, sequence_scores]
    samples: dict[str, list[float]] = {name: [] for name in SCORES}
    for kind in [*kinds, picture_scores] if from_picture else kinds:
        for name, value in kind(clip, scene):
            samples[name].append(value)
    return {name: float(np.mean(values)) if values else np.nan for name, values in samples.items()}


def mean_and_error(values: Sequence[float] | Array) -> tuple[float, float]:
    """The mean of the scores that apply, and its standard error."""
    kept = np.array([value for value in values if not np.isnan(value)])
    if len(kept) < 2:
        return np.nan, np.nan
    return float(kept.mean()), float(kept.std(ddof=1) / np.sqrt(len(kept)))
