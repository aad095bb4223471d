// All that Box Prior's editor depends on, gathered from the graph and the last run.

import { api } from "../../../../scripts/api.js";
import { isComputed, sourceOf, valuesOf } from "../../core/graph.js";
import { promptOf } from "../../core/prompt_source.js";
import { reportOf } from "../../core/reports.js";
import { conditioningPath } from "../../core/wires.js";

const viewUrl = (file) => api.apiURL(`/view?${new URLSearchParams(file)}`);

/** Load Image's picture can be shown before any run. */
function loadedImage(source) {
  const path = source?.node.type === "LoadImage" && valuesOf(source, "image").image;
  if (!path) return undefined;
  const [, subfolder = "", filename, type = "input"] = path.match(
    /^(?:(.*)\/)?(.*?)(?: \[(\w+)\])?$/s,
  );
  return viewUrl({ filename, subfolder, type });
}

export function boxInputs(place) {
  const report = reportOf(place);
  const path = conditioningPath(place, "conditioning");
  const { prompt, notes } = path.length
    ? promptOf(path[0])
    : { notes: ["Connect the conditioning of Motion Token Extract to plan a layout."] };
  const {
    layout,
    width = 832,
    height = 480,
    length = 81,
  } = valuesOf(place, "layout", "width", "height", "length");
  const image = sourceOf(place, "image");
  const startImage = path.map((passed) => sourceOf(passed, "start_image")).find(Boolean);
  const hasBoxes = isComputed(place, "boxes");
  const hasModel = isComputed(place, "language_model");
  const isLocked = isComputed(place, "layout");
  // Text that a run made: a wired layout, or the language model's for this very prompt.
  const isCurrent = isLocked || (hasModel && report?.by_model && report.prompt === prompt?.text);
  return {
    layout: layout ?? "",
    written: isCurrent ? report?.written : undefined,
    width,
    height,
    length,
    prompt,
    notes,
    isLocked,
    hasBoxes,
    hasModel,
    hasStartImage: Boolean(startImage),
    wired: hasBoxes ? report?.wired : undefined,
    backdrop:
      loadedImage(image ?? startImage) ?? (image && report?.backdrop && viewUrl(report.backdrop)),
  };
}
