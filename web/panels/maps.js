// Attention Maps' panel: its table, above the animation that the editor itself adds.

import { app } from "../../../scripts/app.js";
import { addReportPanel } from "./report.js";

export function addMapsPanel(node) {
  addReportPanel(node, "the table", 400).root.classList.add("mg-table");
  node.setSize([420, node.size[1]]);
  // The classic renderer adds the animation as it paints, and leaves it over the whole canvas
  // until it paints again.
  const paint = node.onDrawBackground;
  node.onDrawBackground = (...parts) => {
    const before = node.widgets.length;
    paint.apply(node, parts);
    if (node.widgets.length > before) requestAnimationFrame(() => app.canvas.setDirty(true));
  };
}
