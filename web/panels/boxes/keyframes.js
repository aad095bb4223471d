// A track is {name, keyframes}, and a keyframe [time, [x, y, width, height] or null while absent].

import { clamp } from "../../core/dom.js";

const SMALLEST = 0.03;
const LARGEST = 3;

/** `Track.at` of prompt/layout.py, here so that scrubbing needs no request. A test holds them equal. */
export function boxAt({ keyframes }, time) {
  const next = keyframes.findIndex(([at]) => at > time);
  if (next <= 0) return keyframes.at(next)[1];
  const [[start, before], [end, after]] = keyframes.slice(next - 1, next + 1);
  const share = (time - start) / (end - start);
  if (!before || !after) return share < 0.5 ? before : after;
  return before.map((value, side) => value + (after[side] - value) * share);
}

export const lastFrame = (length) => Math.max(length - 1, 1);
export const frameAt = (time, length) => Math.round(time * lastFrame(length));

/** The keyframe nearest to `time`, if it is in the same frame. */
export function keyframeAt({ keyframes }, time, length) {
  return keyframes
    .filter(([at]) => frameAt(at, length) === frameAt(time, length))
    .sort(([a], [b]) => Math.abs(a - time) - Math.abs(b - time))[0];
}

export function setKeyframe(track, time, length, box) {
  const existing = keyframeAt(track, time, length);
  if (existing) existing[1] = box;
  else track.keyframes = [...track.keyframes, [time, box]].sort(([a], [b]) => a - b);
}

/** The box that is nearest in time, for a subject that comes back. */
export function nearestBox({ keyframes }, time) {
  return keyframes
    .filter(([, box]) => box)
    .sort(([a], [b]) => Math.abs(a - time) - Math.abs(b - time))[0]?.[1];
}

/** `grip` is "" for the whole box, or a corner such as "nw". */
export function dragged(box, grip, [dx, dy]) {
  const [x, width] = draggedSpan(box[0], box[2], dx, grip && (grip[1] === "w" ? "start" : "end"));
  const [y, height] = draggedSpan(box[1], box[3], dy, grip && (grip[0] === "n" ? "start" : "end"));
  return [x, y, width, height];
}

/** A box may leave the frame, except for a strip by which to pull it back. */
function draggedSpan(start, size, by, edge) {
  const end = start + size;
  if (!edge) return [clamp(start + by, SMALLEST - size, 1 - SMALLEST), size];
  if (edge === "end") return [start, clamp(size + by, SMALLEST, LARGEST)];
  const moved = clamp(start + by, end - LARGEST, end - SMALLEST);
  return [moved, end - moved];
}
