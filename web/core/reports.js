// What each node said in the last run that this tab of the editor queued. Copies of a workflow
// share its id, so it is the tab that owns a run. host/editor/reports.py keeps what was said.

import { api } from "../../../scripts/api.js";
import { app } from "../../../scripts/app.js";
import { executionId, fingerprints } from "./graph.js";
import { ask } from "./routes.js";

const STORED = "MotionGuidance.runs";
const NEWS = ["status", "execution_cached", "motion_guidance.report"];

/** For each tab: {queued, ended, running}. `queued` has each unfinished job's fingerprints. */
const tabs = new WeakMap();
/** The tabs' entries that the server has no news for. */
let upToDate = new WeakSet();
let isRestored = false;
let isAsking = false;
/** While a graph loads, the canvas already has the new nodes and this tab is still active. */
let leaving;

const workflows = () => app.extensionManager.workflow;

function runsOfOpenTab() {
  const tab = workflows().activeWorkflow;
  if (!tab || tab === leaving) return undefined;
  if (!isRestored) restore();
  if (!tabs.has(tab)) tabs.set(tab, { queued: {} });
  return tabs.get(tab);
}

/**
 * {text, by, isOld, ...facts}, or nothing if the last run left the node out. It is old if a newer
 * run is under way, or if what it rests on has been edited since.
 */
export function reportOf(place) {
  const { ended, running } = runsOfOpenTab() ?? {};
  const id = executionId(place);
  const run = running?.reports[id] ? running : ended;
  const report = run?.reports[id];
  if (report?.type !== place.node.comfyClass) return undefined;
  const authors = Object.keys(report.by);
  const now = fingerprints(authors);
  const isEdited = authors.some((author) => now[author] !== run.fingerprints[author]);
  return { ...report, fingerprints: run.fingerprints, isOld: isEdited || Boolean(running && run !== running) };
}

/** {node, type, message} of the node at which the last run failed. A cancelled one has no message. */
export function lastFailure() {
  const { ended, running } = runsOfOpenTab() ?? {};
  return (!running && ended?.failure) || undefined;
}

export function describeFailure({ node, type, message }) {
  return `The last run ${message ? "failed" : "was cancelled"} at ${type} #${node}.`;
}

/** One request at a time, so a slow answer never replaces a newer one. */
export async function refreshReports() {
  const runs = runsOfOpenTab();
  if (!runs || isAsking || upToDate.has(runs)) return;
  upToDate.add(runs);
  const jobs = Object.keys(runs.queued);
  if (!jobs.length) return;
  isAsking = true;
  // If the server is away, its return is news.
  const answer = await ask("latest_runs", { jobs }).catch(() => undefined);
  isAsking = false;
  if (!answer) return;
  const asQueued = (run) => run && { ...run, fingerprints: runs.queued[run.job] };
  runs.ended = asQueued(answer.ended) ?? runs.ended;
  runs.running = asQueued(answer.running);
  const unfinished = new Set(answer.unfinished);
  for (const job of jobs) if (!unfinished.has(job)) delete runs.queued[job];
}

export function followRuns() {
  for (const event of NEWS) api.addEventListener(event, () => (upToDate = new WeakSet()));
  addEventListener("pagehide", store);

  // No event gives a job's id as it is queued, or tells a newly opened file from an undo.
  around(api, "queuePrompt", async (queue, _, { output }) => {
    // A graph that cannot be followed must still run. Its reports then count as old.
    const asQueued = (async () => fingerprints(Object.keys(output)))().catch(() => ({}));
    leaving = undefined;
    const runs = runsOfOpenTab();
    const answer = await queue();
    if (runs && answer?.prompt_id) {
      runs.queued[answer.prompt_id] = await asQueued;
      upToDate.delete(runs);
    }
    return answer;
  });
  around(app, "loadGraphData", async (load, ...parts) => {
    const [tab, target] = [workflows().activeWorkflow, parts[3]];
    forgetIfReplaced(target);
    leaving = target?.path === tab?.path ? undefined : tab;
    try {
      return await load();
    } finally {
      leaving = undefined;
    }
  });
  around(app, "loadApiJson", (load, _, name) => {
    forgetIfReplaced(name);
    return load();
  });
}

function around(owner, method, wrapper) {
  const inner = owner[method];
  owner[method] = (...parts) => wrapper(() => inner.apply(owner, parts), ...parts);
}

/** A file or a template opens in the active tab if that has its name. */
function forgetIfReplaced(name) {
  const tab = workflows().activeWorkflow;
  if (tab && [tab.filename, tab.fullFilename].includes(name)) tabs.delete(tab);
}

function store() {
  if (!isRestored) return;
  const kept = workflows().openWorkflows.map((tab) => [tab.path, tabs.get(tab)]);
  sessionStorage.setItem(STORED, JSON.stringify(Object.fromEntries(kept)));
}

function restore() {
  isRestored = true;
  const kept = JSON.parse(sessionStorage.getItem(STORED)) ?? {};
  for (const tab of workflows().openWorkflows) if (kept[tab.path]) tabs.set(tab, kept[tab.path]);
}
