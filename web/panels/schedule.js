// Piecewise Schedule's panel: the phases of a run, and the noise levels of the last one.

import { element, percent, shape } from "../core/dom.js";
import { isComputed, valuesOf } from "../core/graph.js";
import { Panel } from "../core/panel.js";
import { reportOf } from "../core/reports.js";
import { ask } from "../core/routes.js";

const WIDGETS = ["tau", "omega", "delay", "anchor", "preset", "no_delay", "cfg_until"];
const NAMES = { delay: "No CFG", motion: "MotionCFG", cfg: "CFG", late: "No CFG" };
const MOST_DOTS = 60;
const rounded = (value) => Number(value.toPrecision(3));

function read(place) {
  const hasSigmas = isComputed(place, "sigmas");
  return {
    settings: valuesOf(place, ...WIDGETS),
    hasSigmas,
    levels: (hasSigmas && reportOf(place)?.levels) || undefined,
  };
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

  async function show({ settings, hasSigmas, levels }) {
    const computed = WIDGETS.find((name) => settings[name] === undefined);
    if (computed) {
      chart.replaceChildren();
      legend.replaceChildren();
      return panel.note(`There is no plot, because another node computes \`${computed}\`.`);
    }
    const answer = await ask("plot", { ...settings, levels });
    const { phases, scale, is_off: isOff, family_delay: familyDelay } = answer;
    const total = phases.at(-1).end;
    chart.replaceChildren(...phases.map((phase) => drawBand(phase, total)), ...drawLevels(levels));
    legend.replaceChildren(...phases.map((phase) => drawKey(phase, scale, levels)));
    if (isOff) return panel.note("MotionCFG is off, because tau or omega is 0.");
    const source = hasSigmas ? "Run once to see the noise levels." : "Shares of the run.";
    panel.note(
      settings.preset !== "custom" && `Preset ${settings.preset} sets tau, omega and delay.`,
      levels ? "Noise levels of the last run." : source,
      familyDelay && `CogVideoX adds a delay of ${familyDelay}.`,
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
