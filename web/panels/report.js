// The text that a node shows after a run. Its panel is there from the start: one that came with
// the text would resize the node, and that would be a new change after every undo.

import { element } from "../core/dom.js";
import { Panel } from "../core/panel.js";
import { describeFailure, lastFailure, reportOf } from "../core/reports.js";

const MIN_HEIGHT = 36;

export function addReportPanel(node, placeholder, height) {
  const text = element("div", { class: "mg-scroll mg-text", title: "From this node's last run" });
  text.dataset.placeholder = `After a run: ${placeholder}.`;
  const panel = new Panel(node, {
    kind: "report",
    parts: [text],
    minHeight: MIN_HEIGHT,
    size: [320, node.computeSize()[1] + height],
    read(place) {
      const { text = "", isOld = false } = reportOf(place) ?? {};
      return { lines: text, isOld, failure: lastFailure() };
    },
    show({ lines, isOld, failure }) {
      text.textContent = lines;
      text.classList.toggle("mg-old", isOld);
      if (isOld) panel.note("Old: from before the latest edit or run.");
      else panel.note(failure && describeFailure(failure));
    },
  });
  return panel;
}
