// Where a new node goes. Rectangles are [left, top, right, bottom] on the canvas.

// The Vue renderer draws many nodes somewhat larger than their saved size.
const GAP = 50;

function edgesOf({ pos: [x, y], size: [width, height] }) {
  return [x, y - LiteGraph.NODE_TITLE_HEIGHT, x + width, y + height];
}

const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** Moves `node` as near to the left of `neighbour` as it can be without covering anything. */
export function moveToFreeSpot(node, neighbour) {
  const { nodes, groups, inputNode, outputNode } = neighbour.graph;
  const home = edgesOf(neighbour);
  // In another group, the node would be moved and bypassed along with that.
  const otherGroups = groups.map(edgesOf).filter((group) => !overlap(group, home));
  const items = [...nodes, inputNode, outputNode].filter(Boolean);
  const [width, height] = [node.size[0], node.size[1] + LiteGraph.NODE_TITLE_HEIGHT];
  // Each is grown to hold all the top left corners at which the node would touch it.
  const taken = [...items.map(edgesOf), ...otherGroups].map(([left, top, right, bottom]) => [
    left - width - GAP,
    top - height - GAP,
    right + GAP,
    bottom + GAP,
  ]);
  const [x, y] = [home[0] - width - GAP, home[1]];
  const distance = (spot) => Math.hypot(spot[0] - x, spot[1] - y);
  const [left, top] = taken
    .flatMap(([left, top, right, bottom]) =>
      [left, x, right].flatMap((across) => [top, y, bottom].map((down) => [across, down])),
    )
    .sort((one, other) => distance(one) - distance(other))
    .find((spot) => !taken.some((area) => overlap([...spot, ...spot], area)));
  node.pos = [left, top + LiteGraph.NODE_TITLE_HEIGHT];
}
