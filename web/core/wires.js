// Following a model, a CLIP or a conditioning through the nodes that pass it on. It goes by socket
// types rather than by node names, so that other packs' nodes count too.

import { BYPASSED, MUTED, executionId, sourceOf, valuesOf } from "./graph.js";

export const WORDS = "MotionGuidance_MotionWords";
export const EXTRACT = "MotionGuidance_MotionTokenExtract";
export const NEGATIVE = /neg|uncond|empty/i;
const WILDCARD = /^\*$|MATCHTYPE/;
const BUNDLE = /pipe|context|bus/i;

export const takes = ({ node }, type) => node.inputs?.some((input) => input.type === type);
export const gives = ({ node }, type) => node.outputs?.some((output) => output.type === type);

/** Every node that a run would see. */
export function activePlaces(graph, hosts = []) {
  return graph.nodes
    .filter(({ mode }) => mode !== MUTED && mode !== BYPASSED)
    .flatMap((node) =>
      node.subgraph ? activePlaces(node.subgraph, [...hosts, node]) : [{ node, hosts }],
    );
}

/** The names of the inputs that bring `type`, in order. Other packs' switches take any type. */
export function inputsFor(place, type) {
  const named = (fits) =>
    (place.node.inputs ?? [])
      .filter((input) => fits(String(input.type)) && sourceOf(place, input.name)?.slot >= 0)
      .map(({ name }) => name);
  const exact = named((own) => own === type);
  return exact.length ? exact : named((own) => WILDCARD.test(own));
}

function bundlesInto(place) {
  const bundles = (place.node.inputs ?? []).filter(({ type }) => BUNDLE.test(type));
  return bundles.flatMap(({ type }) => inputsFor(place, type));
}

/** The inputs whose conditioning, loose or in another pack's bundle, leaves by `place.slot`. */
export function promptInputs(place) {
  const names = inputsFor(place, "CONDITIONING");
  const output = place.node.outputs[place.slot].name;
  if (names.includes(output)) return [output];
  const alike = names.filter((name) => NEGATIVE.test(name) === NEGATIVE.test(output));
  return alike.length ? alike : bundlesInto(place);
}

/** `start` and all that feeds it through the inputs that `follow(place)` names. */
export function upstream(start, follow, seen = new Set()) {
  const output = `${executionId(start)}/${start.slot}`;
  if (seen.has(output)) return [];
  seen.add(output);
  return [start, ...follow(start).flatMap((name) => upstream(sourceOf(start, name), follow, seen))];
}

/** As `sourceOf`, and through each Switch whose setting is known. */
export function chosenSource(place, name) {
  let source = sourceOf(place, name);
  for (const seen = new Set(); source?.slot >= 0 && source.node.type === "ComfySwitchNode";) {
    const { switch: isOn } = valuesOf(source, "switch");
    if (isOn === undefined || seen.has(executionId(source))) break;
    seen.add(executionId(source));
    source = sourceOf(source, `on_${Boolean(isOn)}`);
  }
  return source;
}

/** Each way from a place that `isStart` to this input, by the inputs that `follow(place)` names. */
function* pathsInto(place, name, follow, isStart, seen = new Set()) {
  const source = chosenSource(place, name);
  if (!(source?.slot >= 0)) return;
  const output = `${executionId(source)}/${source.slot}`;
  if (seen.has(output)) return;
  seen.add(output);
  if (isStart(source)) {
    yield [source];
    return;
  }
  for (const input of follow(source))
    for (const path of pathsInto(source, input, follow, isStart, seen)) yield [...path, source];
}

export const isEncoder = (place) => takes(place, "CLIP") && gives(place, "CONDITIONING");

/** The node whose `words` apply to what this one encodes: itself, or the nearest Motion Words. */
export function wordsHolder(encoder) {
  if (encoder.node.type === EXTRACT) return encoder;
  const clips = (place) => [...inputsFor(place, "CLIP"), ...bundlesInto(place)];
  for (const name of clips(encoder))
    for (const [holder] of pathsInto(encoder, name, clips, ({ node }) => node.type === WORDS))
      return holder;
  return undefined;
}

/** A way from each encoder whose prompt reaches this input. A bundle only carries its CLIP along. */
function encoderPaths(place, name) {
  const encodes = (source) => isEncoder(source) && !inputsFor(source, "CONDITIONING").length;
  return [...pathsInto(place, name, promptInputs, encodes)];
}

/** For each marked prompt in a conditioning, the places that it has passed, from its encoder on. */
export function conditioningPaths(place, name) {
  return encoderPaths(place, name).filter(([encoder]) => wordsHolder(encoder));
}

export const conditioningPath = (place, name) => conditioningPaths(place, name)[0] ?? [];

/** Whether a conditioning input takes the "positive" or the "negative", if it says so. */
function sideOf({ node }, name) {
  if (NEGATIVE.test(name) || /^nag_/i.test(name)) return "negative";
  if (/positive|cond1/i.test(name) || (name === "conditioning" && gives({ node }, "GUIDER")))
    return "positive";
  return /NAG/.test(node.type) ? "negative" : undefined;
}

/** The encoders behind a Motion Words. An unwired one `isNegative` if its title says so. */
export function encodersOf(holder) {
  const places = activePlaces(holder.node.graph.rootGraph);
  const reach = { positive: new Set(), negative: new Set() };
  for (const place of places) {
    for (const { name, type } of place.node.inputs ?? []) {
      const side = type === "CONDITIONING" && sideOf(place, name);
      if (!side) continue;
      for (const [encoder] of encoderPaths(place, name)) reach[side].add(executionId(encoder));
    }
  }
  const isOurs = (found) => found && executionId(found) === executionId(holder);
  return places
    .filter((place) => isEncoder(place) && isOurs(wordsHolder(place)))
    .map((place) => {
      const id = executionId(place);
      const seemsNegative = reach.negative.has(id) || /negative|负/i.test(place.node.title);
      return { ...place, isNegative: seemsNegative && !reach.positive.has(id) };
    });
}
