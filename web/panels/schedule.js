// Piecewise Schedule's panel: the phases of a run, and the noise levels of the last one.

import { element, percent, shape } from "../core/dom.js";
import { executionId, isComputed, valuesOf } from "../core/graph.js";
import { Panel } from "../core/panel.js";
import { promptOf } from "../core/prompt_source.js";
import { reportOf } from "../core/reports.js";
import { ask } from "../core/routes.js";
import {
  activePlaces,
  chosenSource,
  conditioningPaths,
  inputsFor,
  upstream,
} from "../core/wires.js";

const PERTURB = "MotionGuidance_PerturbedConditioning";
const WIDGETS = ["tau", "omega", "delay", "anchor", "preset", "no_delay", "cfg_until"];
const OVERRIDABLE = ["tau", "omega", "delay"];
const NAMES = { delay: "No CFG", motion: "MotionCFG", cfg: "CFG", late: "No CFG" };
const MOST_DOTS = 60;
const rounded = (value) => Number(value.toPrecision(3));

function read(place) {
  const hasSigmas = isComputed(place, "sigmas");
  const report = hasSigmas && reportOf(place);
  return {
    settings: valuesOf(place, ...WIDGETS),
    hasSigmas,
    levels: report?.levels ?? undefined,
    guider: guiderOf(place),
  };
}

/** What the graph tells of the run that the schedule is for, if just one guider takes it. */
function guiderOf(place) {
  const guiders = activePlaces(place.node.graph.rootGraph).filter((other) => {
    const source = other.node.inputs && chosenSource(other, "schedule");
    return source?.slot >= 0 && executionId(source) === executionId(place);
  });
  const paths = guiders.length === 1 ? conditioningPaths(guiders[0], "perturbed") : [];
  if (!paths.length) return undefined;
  const addsNoise = (passed) =>
    passed.node.type === PERTURB && valuesOf(passed, "noise_strength").noise_strength !== 0;
  const clipWire = upstream(paths[0][0], (passed) => inputsFor(passed, "CLIP"));
  return {
    has_noise: paths.flat().some(addsNoise),
    prompts: paths.map(([encoder]) => promptOf(encoder).prompt ?? null),
    is_cogvideox: clipWire.some((passed) => valuesOf(passed, "type").type === "cogvideox"),
  };
}

/** Each renderer has its own flag, and Vue's looks again only when `disabled` changes. */
function hideOverridden(node, overridden) {
  for (const name of OVERRIDABLE) {
    const widget = node.widgets.find((own) => own.name === name);
    const isWired = node.inputs[node.findInputSlot(name)].link != null;
    widget.hidden = widget.options.hidden = widget.disabled = overridden.includes(name) && !isWired;
  }
  node.setDirtyCanvas(true, true);
}

export function addSchedulePanel(node) {
  const chart = element("div", { class: "mg-chart" });
  const legend = element("div", { class: "mg-legend" });
  const panel = new Panel(node, {
    kind: "schedule",
    parts: [chart, legend],
    minHeight: 140,
    size: [340, 380],
    read,
    show,
  });

  async function show({ settings, hasSigmas, levels, guider }) {
    const hasPreset = ![undefined, "custom"].includes(settings.preset);
    const overridden = hasPreset ? OVERRIDABLE : settings.no_delay ? ["delay"] : [];
    hideOverridden(node, overridden);
    const computed = WIDGETS.find(
      (name) => settings[name] === undefined && !overridden.includes(name),
    );
    if (computed) {
      chart.replaceChildren();
      legend.replaceChildren();
      return panel.note(`There is no plot, because another node computes \`${computed}\`.`);
    }
    const {
      phases,
      scale,
      used,
      why_off: whyOff,
    } = await ask("plot", { ...settings, levels, guider });
    const total = phases.at(-1).end;
    chart.replaceChildren(...phases.map((phase) => drawBand(phase, total)), ...drawLevels(levels));
    legend.replaceChildren(...phases.map((phase) => drawKey(phase, scale, levels)));
    if (whyOff) return panel.note(`MotionCFG is off, because ${whyOff}. The run is plain CFG.`);
    const source = hasSigmas ? "Run once to see the noise levels." : "Shares of the run.";
    const inUse = OVERRIDABLE.map((name) => `${name} ${used[name]}`).join(", ");
    panel.note(
      hasPreset && `With preset ${settings.preset}: ${inUse}.`,
      !hasPreset && !settings.delay && used.delay > 0 && "The delay is CogVideoX's own.",
      levels ? "Noise levels of the last run." : source,
    );
  }
}

function drawBand({ kind, start, end }, total) {
  const style = `left: ${percent(start / total)}; width: ${percent((end - start) / total)}`;
  return element("div", { "data-phase": kind, style, title: NAMES[kind] });
}

function drawKey({ kind, start, end }, scale, levels) {
  const steps = end - start > 1 ? `steps ${start + 1}–${end}` : `step ${end}`;
  const range = levels ? steps : `${rounded(start * 100)}–${rounded(end * 100)}%`;
  const strength = kind === "motion" ? ` ×${rounded(scale)}` : "";
  const title = levels && `Noise level ${rounded(levels[start])} to ${rounded(levels[end])}`;
  const swatch = element("i", { "data-phase": kind });
  return element("span", { title }, swatch, `${NAMES[kind]}${strength}: ${range}`);
}

function drawLevels(levels) {
  if (!levels) return [];
  const top = levels[0] || 1;
  const points = levels.map((level, step) => `${step / (levels.length - 1)} ${1 - level / top}`);
  const dots = points.length > MOST_DOTS ? "" : points.map((point) => `M${point}h0`).join("");
  return [
    shape(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      shape("path", { class: "mg-levels", d: `M${points.join("L")}` }),
      shape("path", { class: "mg-dots", d: dots }),
    ),
    element("span", {}, `σ ${rounded(levels[0])} → ${rounded(levels.at(-1))}`),
  ];
}
