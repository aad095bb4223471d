// Decides which inputs get Motion Words and Motion Amount. It changes nothing.

import { sourceOf, valuesOf } from "../core/graph.js";
import {
  EXTRACT,
  NEGATIVE,
  WORDS,
  activePlaces,
  inputsFor,
  promptInputs,
  upstream,
} from "../core/wires.js";
import { samplersAmong, steers } from "./samplers.js";

export const AMOUNT = "MotionGuidance_MotionAmount";
const MARKS_WORDS = [WORDS, EXTRACT];
const GUIDES_MOTION = [AMOUNT, "MotionGuidance_MotionCFG", "MotionGuidance_MotionCFGGuider"];

const BY_HAND =
  "Put Motion Words on the CLIP wire of the node that encodes the prompt, and Motion Amount on " +
  "the MODEL wire of the first sampler.";
const WRAPPER =
  "WanVideoWrapper samples in a loop of its own, so Motion Amount and boxes are not supported " +
  "there. Use ComfyUI's own Wan nodes. Or, for MotionCFG with one draw of the noise, wire Motion " +
  "Token Extract to WanVideo TextEmbed Bridge's positive, and through Perturbed Conditioning to " +
  "its negative. Give that to a sampler at cfg 7 that ends after a tenth of the steps, and let " +
  "a second one finish with the usual prompts.";
const NOTHING_FIRST = {
  causal:
    "Sampler AR Video reads the prompt once and keeps it for all frames, so no step can be " +
    "guided. Use a model that samples the whole clip at once.",
  retouch:
    "The sampler starts from an existing clip and keeps much of it, so its motion is already " +
    "settled. Guide the graph that makes the clip, or set `denoise` to 1.",
  still: "This graph samples no video, so there is no motion to guide.",
};

/** Why one sampler cannot be wired, in words for the user. */
class CannotTell extends Error {}

const wireTo = (start, type) => upstream(start, (place) => inputsFor(place, type));

/** Only those that take `type` alone, since a node is to be put before them. */
const ownInputs = (place, type) =>
  inputsFor(place, type).filter((name) =>
    place.node.inputs.some((input) => input.name === name && input.type === type),
  );

function wired(place, type) {
  const names = ownInputs(place, type).filter((name) => !NEGATIVE.test(name));
  if (names.length) return names;
  throw new CannotTell(`${place.node.title} has no ${type} wire that can be followed. ${BY_HAND}`);
}

/** Of a sampler's models, the one that takes the first steps. */
function firstModel(place) {
  // TripleKSampler then skips its base model.
  const skipsBase = valuesOf(place, "lightning_start").lightning_start === 0;
  const passedOver = skipsBase ? /low|refine|base/i : /low|refine/i;
  const all = wired(place, "MODEL");
  const names = all.length > 1 ? all.filter((name) => !passedOver.test(name)) : all;
  const name = names.length === 1 ? names[0] : names.find((name) => /high|^model$/i.test(name));
  if (name) return name;
  throw new CannotTell(
    `${place.node.title} takes several models (${all.join(", ")}). Put Motion Amount before the ` +
      "one that samples first, and Motion Words on the CLIP wire of the prompt's encoder.",
  );
}

/** The CLIP inputs that a sampler's positive is encoded with, and that mark no words yet. */
function unmarkedClips(place) {
  const path = upstream(sourceOf(place, wired(place, "CONDITIONING")[0]), promptInputs);
  // A node that also takes a conditioning only carries its CLIP along, or adds to the prompt.
  const encoders = path
    .filter((source) => !promptInputs(source).length)
    .flatMap((source) => ownInputs(source, "CLIP").map((name) => ({ ...source, name })));
  const marks = ({ node }) => MARKS_WORDS.includes(node.type);
  if (encoders.length) return encoders.filter((encoder) => !wireTo(encoder, "CLIP").some(marks));
  throw new CannotTell(
    `The positive of ${place.node.title} comes from ${path.at(-1).node.title}, which has no CLIP ` +
      "wire. The guidance needs a prompt: encode one with a CLIP that has passed Motion Words.",
  );
}

/** `others` are the samplers that get the guidance too. Some pass their model on. */
function inputsToWire(place, others) {
  if (!steers(place))
    throw new CannotTell(`The model of ${place.node.title} cannot be followed. ${BY_HAND}`);
  const name = firstModel(place);
  const isGuided = [place, ...wireTo(sourceOf(place, name), "MODEL")].some(
    ({ node }) => GUIDES_MOTION.includes(node.type) || (node !== place.node && others.has(node)),
  );
  return { models: isGuided ? [] : [{ ...place, name }], clips: unmarkedClips(place) };
}

/** `models` and `clips` are places with an input's `name`. `problems` say what is left to do. */
export function planFor(graph) {
  const places = activePlaces(graph);
  const samplers = samplersAmong(places);
  const first = samplers.filter(({ role }) => role === "first");
  const [models, clips, problems] = [[], [], new Set()];
  const steerers = new Set(first.map(({ steerer }) => steerer.node));
  for (const { steerer } of first) {
    try {
      const inputs = inputsToWire(steerer, steerers);
      models.push(...inputs.models);
      clips.push(...inputs.clips);
    } catch (error) {
      if (!(error instanceof CannotTell)) throw error;
      problems.add(error.message);
    }
  }
  if (places.some(({ node }) => node.inputs?.some(({ type }) => type === "WANVIDEOMODEL"))) {
    problems.add(WRAPPER);
  } else if (!first.length) {
    const roles = new Set(samplers.map(({ role }) => role));
    const role = Object.keys(NOTHING_FIRST).find((each) => roles.has(each));
    problems.add(NOTHING_FIRST[role] ?? `No sampler with a model and a prompt was found. ${BY_HAND}`);
  }
  return { models, clips, problems: [...problems] };
}
