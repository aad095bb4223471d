// Puts a one-in, one-out node on the wires into some inputs.

import { BYPASSED } from "../core/graph.js";
import { gives } from "../core/wires.js";
import { moveToFreeSpot } from "./placement.js";
import { steers } from "./samplers.js";

const linkInto = ({ node, name }) => node.graph.getLink(node.inputs[node.findInputSlot(name)].link);

/** Wires out of Reroutes and other packs' Get nodes count as one with the wire that feeds those. */
function outputOf(link, graph) {
  const node = graph.getNodeById(link.origin_id);
  const before = node?.isVirtualNode && !node.subgraph && node.getInputLink(link.origin_slot);
  return before ? outputOf(before, graph) : `${graph.id}/${link.origin_id}/${link.origin_slot}`;
}

/**
 * The same wire, as far outside its subgraphs as it goes without reaching another sampler. Chunks
 * in several subgraphs then share one node, and other instances of the subgraph are left alone.
 */
function outermost(target, type, targets) {
  const { node, hosts } = target;
  const link = linkInto(target);
  if (!link.originIsIoNode) return target;
  const isHarmless = ({ target_id: id }) => {
    const other = { node: node.graph.getNodeById(id) };
    if (!other.node) return false;
    const passesOn = other.node.subgraph || other.node.isVirtualNode || gives(other, type);
    const isTarget = other.node === node || targets.some((each) => each.node === other.node);
    return isTarget || !(passesOn || steers(other));
  };
  if (!node.graph.inputs[link.origin_slot].getLinks().every(isHarmless)) return target;
  const host = hosts.at(-1);
  const { name } = host.inputs[link.origin_slot];
  return outermost({ node: host, hosts: hosts.slice(0, -1), name }, type, targets);
}

/** A new node of `kind`, fed as `target` is. */
function added(kind, target) {
  const { graph } = target.node;
  const { originIsIoNode, origin_id: id, origin_slot: slot, parentId } = linkInto(target);
  const node = LiteGraph.createNode(kind);
  moveToFreeSpot(node, target.node);
  graph.add(node);
  // `parentId` keeps the wire on its reroute points.
  if (originIsIoNode) graph.inputs[slot].connect(node.inputs[0], node, parentId);
  else graph.getNodeById(id).connect(slot, node, 0, parentId);
  return node;
}

/** A node of `kind` that is on this wire but bypassed, or that another branch of it has. */
function present(kind, target) {
  const { graph } = target.node;
  const link = linkInto(target);
  return graph.nodes.find((node) => {
    if (node.type !== kind) return false;
    if (node.id === link.origin_id) return node.mode === BYPASSED;
    const feed = node.mode === LiteGraph.ALWAYS && node.getInputLink(0);
    return feed && outputOf(feed, graph) === outputOf(link, graph);
  });
}

/** Gives the places of the nodes of `kind` that now feed `targets`: one for each wire. */
export function splice(kind, type, targets) {
  const spliced = new Map();
  for (const target of targets.map((each) => outermost(each, type, targets))) {
    const { graph } = target.node;
    if (spliced.has(graph.getNodeById(linkInto(target).origin_id))) continue;
    const node = present(kind, target) ?? added(kind, target);
    node.mode = LiteGraph.ALWAYS;
    node.connect(0, target.node, target.name);
    spliced.set(node, { node, hosts: target.hosts });
  }
  return [...spliced.values()];
}
