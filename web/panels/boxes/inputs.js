// All that Box Prior's editor depends on, gathered from the graph and the last run.

import { executionId, fingerprints, isComputed, sourceOf, valuesOf } from "../../core/graph.js";
import { promptOf } from "../../core/prompt_source.js";
import { reportOf } from "../../core/reports.js";
import { conditioningPath } from "../../core/wires.js";
import { openGraph } from "./open_graph.js";

const UNWIRED = "Connect a conditioning from Motion Words or Motion Token Extract to plan a layout.";

/** The prompt, and as `holder` the place whose `words` store the times of its actions. */
export function promptFor(place) {
  const [source] = conditioningPath(place, "conditioning");
  return source ? promptOf(source) : { notes: [UNWIRED] };
}

/** Of the node's last report, what still holds. An edit of its own boxes outdates none of it. */
function lastRun(place, report) {
  const holds = (id) => id && fingerprints([id])[id] === report.fingerprints[id];
  const sourceHolds = (name) => {
    const source = sourceOf(place, name);
    return source?.slot !== undefined && holds(executionId(source));
  };
  return {
    sources: Object.fromEntries(Object.entries(report.sources).filter(([, [id]]) => holds(id))),
    measures: report.measures,
    image: report.image,
    wired: sourceHolds("boxes") ? report.wired : undefined,
    conds_have_picture: report.conds_have_picture && sourceHolds("conditioning"),
  };
}

export function boxInputs(place) {
  const report = reportOf(place);
  const { prompt, notes } = promptFor(place);
  const {
    layout,
    width = 832,
    height = 480,
    length = 81,
  } = valuesOf(place, "layout", "width", "height", "length");
  const hasModel = isComputed(place, "language_model");
  const isLocked = isComputed(place, "layout");
  // Text that a run made: a wired layout, or the language model's for this very prompt.
  const isCurrent = isLocked || (hasModel && report?.by_model && report.prompt === prompt?.text);
  return {
    layout: layout ?? "",
    written: isCurrent ? report?.written : undefined,
    notes,
    isLocked,
    hasBoxes: isComputed(place, "boxes"),
    hasModel,
    request: {
      width,
      height,
      length,
      prompt,
      graph: openGraph(),
      node: executionId(place),
      last_run: report && lastRun(place, report),
    },
  };
}
