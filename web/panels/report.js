// The text that a node shows after a run. Its panel is there from the start: one that came with
// the text would resize the node, and that would be a new change after every undo.

import { element } from "../core/dom.js";
import { Panel } from "../core/panel.js";
import { reportOf } from "../core/reports.js";

const MIN_HEIGHT = 36;

export function addReportPanel(node, placeholder, height) {
  const text = element("div", { class: "mg-scroll mg-text", title: "From this node's last run" });
  text.dataset.placeholder = `After a run: ${placeholder}.`;
  return new Panel(node, {
    kind: "report",
    parts: [text],
    minHeight: MIN_HEIGHT,
    size: [320, node.computeSize()[1] + height],
    read: (place) => reportOf(place)?.text ?? "",
    show: (report) => (text.textContent = report),
  });
}
