// What the box nodes need of the editor besides Box Prior's panel.

import { app } from "../../../../scripts/app.js";
import { element } from "../../core/dom.js";

app.registerExtension({
  name: "MotionGuidance.Boxes",
  setup() {
    const href = new URL("style.css", import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href }));
  },
  nodeCreated(node) {
    if (node.comfyClass === "MotionGuidance_BoxesFromBoundingBox") tellBoxFromCanvas(node);
  },
  loadedGraphNode(node) {
    // Older workflows saved the canvas's size in the box's fields too. The box itself is right.
    if (node.comfyClass === "MotionGuidance_BoxesFromBoundingBox") boxOf(node)?.callback();
  },
});

const boxOf = (node) => node.widgets.find(({ name }) => name === "bounding_box");

/**
 * The editor gives a box four fields, two of them named as the node's `width` and `height`, and
 * keeps a node's values by name. Saved values go by position, so new names do not disturb them.
 */
function tellBoxFromCanvas(node) {
  for (const field of boxOf(node)?.linkedWidgets ?? []) field.name = `box_${field.name}`;
}
