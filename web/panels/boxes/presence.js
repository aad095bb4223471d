// Having a subject leave or come back, without changing any other frame. In a layout an absence
// reaches halfway to the next box, so each edge of a gap is pinned by a keyframe on either side.

import { boxAt, frameAt, framesOf, inOrder, lastFrame } from "./keyframes.js";

/** A written layout has four decimals. */
const ROUNDING = 5e-4;

/** [first, last] frame of each stretch in which the subject is absent. */
export function gapsOf(track, length) {
  const frames = framesOf(track, length);
  return frames.flatMap((box, frame) => {
    const opens = !box && (!frame || frames[frame - 1]);
    return opens ? [[frame, endOfStretch(frames, frame) - 1]] : [];
  });
}

/** From this frame to the end of its stretch, absent becomes present, or present absent. */
export function switchPresence(track, time, length) {
  const [shown, first] = [framesOf(track, length), Math.min(frameAt(time, length), length - 1)];
  const frameOf = ([at]) => frameAt(at, length);
  const covered = (track.hidden ?? []).filter((keyframe) => !shown[frameOf(keyframe)]);
  const path = { keyframes: inOrder([...track.keyframes.filter(([, box]) => box), ...covered]) };
  const end = endOfStretch(shown, first);
  const wanted = framesOf(path, length).map((box, frame) => {
    if (frame < first || frame >= end) return shown[frame];
    return shown[first] ? null : box;
  });
  // A box that is never there is no box. Its last frame stays, to be widened with Present.
  if (!wanted.some(Boolean)) wanted[end - 1] = shown[end - 1];

  const [oldEdges, edges] = [edgesOf(shown), edgesOf(wanted)];
  const kept = path.keyframes.filter((keyframe) => wanted[frameOf(keyframe)]);
  const keyed = new Set(kept.map(frameOf));
  const pins = [...new Set([...oldEdges, ...edges])]
    .filter((frame) => !keyed.has(frame))
    .map((frame) => [frame / lastFrame(length), wanted[frame]]);
  let keyframes = inOrder([...kept, ...pins]);
  for (const frame of oldEdges.filter((old) => !edges.includes(old))) {
    const fewer = keyframes.filter((keyframe) => frameOf(keyframe) !== frame);
    const isEnd = wanted[frame] && (frame === 0 || frame === length - 1);
    if (!isEnd && fewer.length && shows({ keyframes: fewer }, wanted)) keyframes = fewer;
  }
  const hidden = path.keyframes.filter((keyframe) => !kept.includes(keyframe));
  Object.assign(track, { keyframes, hidden });
}

function endOfStretch(frames, first) {
  const end = frames.findIndex((box, frame) => frame > first && !box !== !frames[first]);
  return end < 0 ? frames.length : end;
}

/** The frames on both sides of each change between present and absent. */
function edgesOf(frames) {
  return frames.flatMap((box, at) => (at && !box !== !frames[at - 1] ? [at - 1, at] : []));
}

function shows(track, frames) {
  return frames.every((wanted, frame) => {
    const box = boxAt(track, frame / lastFrame(frames.length));
    if (!box || !wanted) return box === wanted;
    return box.every((value, side) => Math.abs(value - wanted[side]) < ROUNDING);
  });
}
