// The open graph in the form of a job, so that Python finds the clip in it as it does in a run.

import { app } from "../../../../scripts/app.js";
import { executionId, sourceOf } from "../../core/graph.js";
import { activePlaces } from "../../core/wires.js";

/** A large graph takes too long to read at every one of a panel's polls. */
const KEPT_MILLISECONDS = 250;
const LONGEST_TEXT = 20_000;
/** These change all the time, and say nothing of the clip. */
const LEFT_OUT = /seed|^layout$/;

let last = { at: -Infinity };

export function openGraph() {
  const { rootGraph } = app.graph;
  if (performance.now() - last.at > KEPT_MILLISECONDS || last.id !== rootGraph.id) {
    const places = activePlaces(rootGraph).filter(({ node }) => !node.isVirtualNode);
    const nodes = places.map((place) => [
      executionId(place),
      { class_type: place.node.type, inputs: inputsOf(place) },
    ]);
    last = { at: performance.now(), id: rootGraph.id, graph: Object.fromEntries(nodes) };
  }
  return last.graph;
}

function inputsOf(place) {
  const { widgets = [], inputs = [] } = place.node;
  const values = Object.fromEntries(widgets.map((widget) => [widget.name, plainValue(widget)]));
  for (const { name } of inputs) {
    const source = sourceOf(place, name);
    const isLink = source?.slot !== undefined;
    values[name] = isLink ? [executionId(source), source.slot] : plainValue(source?.widget ?? {});
  }
  return Object.fromEntries(Object.entries(values).filter(([name]) => !LEFT_OUT.test(name)));
}

function plainValue({ type, value }) {
  if (type === "imagecrop") return { ...value };
  if (typeof value === "string") return value.slice(0, LONGEST_TEXT);
  return ["number", "boolean"].includes(typeof value) ? value : undefined;
}
