// A track is {name, keyframes}, and a keyframe [time, [x, y, width, height] or null while absent].
// `hidden` holds the keyframes that an absence covers. With `isPlanned`, only the first keyframe is
// the user's, and the rest is the path that the prompt's verbs give it.

import { clamp } from "../../core/dom.js";

export const SMALLEST = 0.03;
const LARGEST = 3;
/** How far a drawn path may be straightened, in fractions of the frame. */
const WOBBLE = 0.02;

/** `Track.at` of layout/model.py, here so that scrubbing needs no request. A test holds them equal. */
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
export const snapped = (time, length) => frameAt(clamp(time, 0, 1), length) / lastFrame(length);
export const inOrder = (keyframes) => keyframes.toSorted(([a], [b]) => a - b);

export function framesOf(track, length) {
  return Array.from({ length }, (_, frame) => boxAt(track, frame / lastFrame(length)));
}

/** The keyframe nearest to `time`, if it is in the same frame. */
export function keyframeAt({ keyframes }, time, length) {
  return keyframes
    .filter(([at]) => frameAt(at, length) === frameAt(time, length))
    .sort(([a], [b]) => Math.abs(a - time) - Math.abs(b - time))[0];
}

export function setKeyframe(track, time, length, box) {
  const existing = keyframeAt(track, time, length);
  if (existing) existing[1] = box;
  else track.keyframes = inOrder([...track.keyframes, [time, box]]);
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

/** Every keyframe changed as `from` was into `to`, so that the path keeps its shape off the frame. */
export function shifted(keyframes, from, to) {
  const change = (value, side) => {
    const changed = value + to[side] - from[side];
    return side < 2 ? changed : clamp(changed, Math.min(value, SMALLEST), Math.max(value, LARGEST));
  };
  return keyframes.map(([at, box]) => [at, box && box.map(change)]);
}

/** Keyframes that take `box` along the pointer's `points`, at an even pace, from `time` to the end. */
export function along(points, box, time, length) {
  const corners = straightened(points);
  const steps = corners.map((point, at) => distance(point, corners[at - 1] ?? point));
  const whole = steps.reduce((sum, step) => sum + step) || 1;
  const keyframes = new Map();
  let gone = 0;
  corners.forEach(([x, y], at) => {
    gone += steps[at];
    const when = at ? snapped(time + ((1 - time) * gone) / whole, length) : time;
    const by = [x - points[0][0], y - points[0][1]];
    if (!at || when > time) keyframes.set(when, at ? dragged(box, "", by) : box);
  });
  return [...keyframes];
}

const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

/** Ramer, Douglas and Peucker's method. Measuring to the segment keeps a turn back. */
function straightened(points) {
  const [start, end] = [points[0], points.at(-1)];
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const gaps = points.map(([x, y]) => {
    const share = clamp(((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    return distance([x, y], [start[0] + share * dx, start[1] + share * dy]);
  });
  const far = gaps.indexOf(Math.max(...gaps));
  if (gaps[far] < WOBBLE) return [start, end];
  return [...straightened(points.slice(0, far + 1)), ...straightened(points.slice(far)).slice(1)];
}
