// What each node said in its last run: see host/display.py.

import { api } from "../../../scripts/api.js";
import { app } from "../../../scripts/app.js";
import { executionId } from "./graph.js";
import { ask } from "./routes.js";

const known = new Map();
const keyOf = (workflow, node) => `${workflow} ${node}`;
/** The order in which jobs began. An answer about one may arrive during the next. */
const ranks = new Map();
const rankOf = ({ job }) => ranks.get(job) ?? 0;

export function reportOf(place) {
  const report = known.get(keyOf(place.node.graph.rootGraph.id, executionId(place)));
  return report?.type === place.node.comfyClass ? report : undefined;
}

function keep(report) {
  const key = keyOf(report.workflow, report.node);
  const earlier = known.get(key);
  if (earlier && rankOf(earlier) > rankOf(report)) return;
  const samplers = earlier?.job === report.job ? { ...earlier.samplers } : {};
  if (report.sampler) samplers[report.sampler] = report.text;
  const lines = Object.entries(samplers).map(([name, text]) => `${name}: ${text}`);
  known.set(key, { ...report, samplers, text: lines.join("\n") || report.text });
}

/** If the server is away, the panels say so. */
async function fetchFrom(route, fields) {
  (await ask(route, fields).catch(() => [])).forEach(keep);
}

export function fetchReports() {
  fetchFrom("last_reports", { workflow: app.graph.rootGraph.id });
}

export function listenForReports() {
  api.addEventListener("motion_guidance.report", ({ detail }) => keep(detail));
  api.addEventListener("execution_cached", ({ detail: { prompt_id: job, nodes } }) => {
    ranks.set(job, ranks.size + 1);
    if (nodes.length) fetchFrom("cached_reports", { job_id: job, cached: nodes });
  });
}
