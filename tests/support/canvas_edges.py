"""Where the nodes and groups of the graph in view are, as [left, top, right, bottom]."""

# The Vue renderer's nodes grow to fit their content.
EDGES = """() => {
    const edges = (x, y, width, height) => [x, y, x + width, y + height];
    const title = LiteGraph.NODE_TITLE_HEIGHT;
    return {
        groups: app.canvas.graph.groups.map(group => edges(...group.pos, ...group.size)),
        nodes: app.canvas.graph.nodes.map(({id, type, pos: [x, y], size: [width, height]}) => {
            const drawn = document.querySelector(`.lg-node[data-node-id="${id}"]`);
            const size = drawn ? [drawn.offsetWidth, drawn.offsetHeight] : [width, height + title];
            return [type, edges(x, y - title, ...size)];
        }),
    };
}"""


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
