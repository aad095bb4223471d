// Finds the samplers that settle a clip's motion. It goes by socket types and wires rather than by
// node names, so that other packs' samplers count too.

import { executionId, sourceOf, valuesOf } from "../core/graph.js";
import { gives, inputsFor, takes } from "../core/wires.js";

const LENGTH = /^(length|video_length|frames|frame_count|(num|video|total|duration)_frames)$/;
// AnimateDiff keeps its frames in the batch, and has no clip shorter than this.
const FEWEST_FRAMES_IN_A_BATCH = 8;

const hasInput = ({ node }, pattern) => node.inputs.some(({ name }) => pattern.test(name));

/** A sampler or a guider: the node in which a model and a prompt meet to make a latent. */
export function steers(place) {
  if (!takes(place, "MODEL") || !takes(place, "CONDITIONING")) return false;
  // Other nodes pass both on beside a latent. A sampler that does so counts steps and has no CLIP.
  const counts = hasInput(place, /steps/) && !gives(place, "CLIP");
  const prepares = gives(place, "CONDITIONING") && !counts;
  return gives(place, "GUIDER") || (gives(place, "LATENT") && !prepares);
}

/** The node that holds a sampler's model and prompt: its guider, or itself. */
function steererOf(place) {
  const guider = takes(place, "GUIDER") && inputsFor(place, "GUIDER")[0];
  if (!guider) return steers(place) ? place : undefined;
  let source = sourceOf(place, guider);
  for (const seen = new Set(); !steers(source) && !seen.has(executionId(source));) {
    seen.add(executionId(source));
    const name = chosen(source, inputsFor(source, "GUIDER"));
    if (name) source = sourceOf(source, name);
  }
  return source;
}

const isSampler = (place) => gives(place, "LATENT") && (takes(place, "GUIDER") || steers(place));

function chosen(place, names) {
  return valuesOf(place, "switch").switch === true ? names.at(-1) : names[0];
}

/** The node that a sampler's latent starts at: another sampler, an empty clip, or a file. */
function originOf(sampler) {
  const seen = new Set();
  let place = sampler;
  while (!seen.has(executionId(place))) {
    seen.add(executionId(place));
    const latents = inputsFor(place, "LATENT");
    const name = chosen(place, latents.length ? latents : inputsFor(place, "IMAGE"));
    if (!name) break;
    place = sourceOf(place, name);
    if (isSampler(place) || makesClip(place)) break;
  }
  return place;
}

/** The next chunk of a long video looks at the last one's latent, and still starts from noise. */
function makesClip(place) {
  const isNew = gives(place, "CONDITIONING") || !takes(place, "LATENT");
  return gives(place, "LATENT") && hasInput(place, LENGTH) && isNew;
}

function makesStill(origin) {
  const length = origin.node.inputs.find(({ name }) => LENGTH.test(name))?.name;
  if (length) return valuesOf(origin, length)[length] === 1;
  const { batch_size: batch } = valuesOf(origin, "batch_size");
  return batch < FEWEST_FRAMES_IN_A_BATCH || origin.node.type === "LoadImage";
}

function keepsItsStart(sampler) {
  const scheduler = sourceOf(sampler, "sigmas");
  const { denoise } = valuesOf(scheduler?.slot >= 0 ? scheduler : sampler, "denoise");
  return denoise < 1 || sourceOf(sampler, "noise")?.node.type === "DisableNoise";
}

/** "first", or why a sampler is not guided: "causal", "later", "still" or "retouch". */
function roleOf(sampler) {
  if (sourceOf(sampler, "sampler")?.node.type === "SamplerARVideo") return "causal";
  const origin = originOf(sampler);
  if (origin !== sampler && isSampler(origin)) return "later";
  if (makesStill(origin)) return "still";
  return !makesClip(origin) && keepsItsStart(sampler) ? "retouch" : "first";
}

/** Each sampler's `role`, and the `steerer` that holds its model and prompt. */
export function samplersAmong(places) {
  return places
    .filter(isSampler)
    .map((sampler) => ({ role: roleOf(sampler), steerer: steererOf(sampler) }))
    .filter(({ steerer }) => steerer);
}
