// What reaches a node's inputs, through reroutes, bypassed nodes and the walls of subgraphs.
// A "place" is {node, hosts}: a node, and the subgraph nodes around it, outermost first.
// `app.graphToPrompt` knows all this too, but it makes other packs' widgets upload files.

import { app } from "../../../scripts/app.js";

export const [MUTED, BYPASSED] = [2, 4];
const PRIMITIVE = /^Primitive(String|StringMultiline|Int|Float|Boolean)$/;

/** For each subgraph, the instance that was opened last. */
const opened = new Map();

export function rememberOpenedSubgraphs() {
  app.canvas.canvas.addEventListener("subgraph-opened", ({ detail }) =>
    opened.set(detail.subgraph.id, detail.fromNode?.id),
  );
}

export function placeOf(node) {
  const { graph } = node;
  const root = graph.rootGraph;
  if (graph === root) return { node, hosts: [] };
  const instances = [root, ...root.subgraphs.values()].flatMap(({ nodes }) =>
    nodes.filter(({ subgraph }) => subgraph === graph),
  );
  const host = instances.find(({ id }) => id === opened.get(graph.id)) ?? instances[0];
  return { node, hosts: host ? [...placeOf(host).hosts, host] : [] };
}

/** The node's id in a job. */
export function executionId({ node, hosts }) {
  return [...hosts, node].map(({ id }) => id).join(":");
}

function placeWithId(id) {
  const path = [];
  for (const part of id.split(":")) {
    const node = (path.length ? path.at(-1).subgraph : app.graph.rootGraph)?.getNodeById(part);
    if (!node) return undefined;
    path.push(node);
  }
  return { node: path.pop(), hosts: path };
}

/** By id, a number that changes with the node's settings and those of all that feeds it. */
export function fingerprints(ids) {
  const known = {};
  function visit(place) {
    const id = executionId(place);
    if (id in known) return known[id];
    known[id] = 0; // Ends a cycle.
    const inputs = place.node.inputs.map(({ name }, slot) => {
      // The editor changes a seed as soon as it has queued the job.
      const source = /seed/i.test(name) ? undefined : intoSlot(place, slot);
      if (source?.slot !== undefined) return `${name} ${visit(source)}/${source.slot}`;
      const value = source?.widget?.value;
      return ["string", "number", "boolean"].includes(typeof value) ? `${name} ${value}` : "";
    });
    const isOff = [...place.hosts, place.node].some(({ mode }) => [MUTED, BYPASSED].includes(mode));
    return (known[id] = hash([place.node.type, isOff, ...inputs.filter(Boolean).sort()].join()));
  }
  ids.map(placeWithId).filter(Boolean).forEach(visit);
  return known;
}

function hash(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at += 1) sum = Math.imul(sum ^ text.charCodeAt(at), 16777619);
  return sum;
}

/** A place with the `widget` that holds the value or the output `slot` that makes it, or nothing. */
export function sourceOf(place, name) {
  return intoSlot(place, place.node.findInputSlot(name));
}

function intoSlot({ node, hosts }, slot) {
  const input = node.inputs[slot];
  if (!input) return undefined;
  const wired =
    input.link == null ? undefined : along(node.graph.getLink(input.link), node.graph, hosts);
  const widget = node.getWidgetFromSlot(input);
  return wired ?? (widget && { node, hosts, widget });
}

function along(link, graph, hosts) {
  if (!link) return undefined;
  const slot = link.origin_slot;
  if (link.originIsIoNode) {
    return hosts.length
      ? intoSlot({ node: hosts.at(-1), hosts: hosts.slice(0, -1) }, slot)
      : undefined;
  }
  const node = graph.getNodeById(link.origin_id);
  if (!node || node.mode === MUTED) return undefined;
  if (node.mode === BYPASSED) {
    const fits = (input) => input?.type === node.outputs[slot].type;
    return intoSlot({ node, hosts }, fits(node.inputs[slot]) ? slot : node.inputs.findIndex(fits));
  }
  if (node.subgraph) {
    const [inner] = node.subgraph.outputNode.slots[slot].getLinks();
    return along(inner, node.subgraph, [...hosts, node]);
  }
  if (node.type === "PrimitiveNode") return { node, hosts, widget: node.widgets?.[0] };
  // A Get node may take its value from a Set node in a graph around this one.
  const far = node.resolveVirtualOutput?.(slot);
  if (far) {
    const outer = far.node.graph;
    const depth = hosts.findIndex((host) => host.graph === outer);
    return along(outer.getLink(far.node.outputs[far.slot].links[0]), outer, hosts.slice(0, depth));
  }
  if (node.isVirtualNode) return along(node.getInputLink(slot), graph, hosts);
  return PRIMITIVE.test(node.type) ? sourceOf({ node, hosts }, "value") : { node, hosts, slot };
}

export function isComputed(place, name) {
  return sourceOf(place, name)?.slot !== undefined;
}

/** By name. One that another node computes is undefined. */
export function valuesOf(place, ...names) {
  return Object.fromEntries(names.map((name) => [name, sourceOf(place, name)?.widget?.value]));
}

/** Sets the widget that feeds an input, wherever it is, as one step of undo. */
export function setValue(place, name, value) {
  const { node, widget } = sourceOf(place, name);
  if (!widget) throw new Error(`\`${name}\` comes from ${node.title}. Disconnect it to edit here.`);
  app.canvas.emitBeforeChange();
  try {
    widget.value = value;
    widget.callback?.(value, app.canvas, node);
  } finally {
    app.canvas.emitAfterChange();
  }
  app.canvas.setDirty(true);
}
