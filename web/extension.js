// The entry point: gives each node its panel.

import { app } from "../../scripts/app.js";
import { addBoxPanel } from "./panels/boxes/panel.js";
import { element } from "./core/dom.js";
import { rememberOpenedSubgraphs } from "./core/graph.js";
import { addMapsPanel } from "./panels/maps.js";
import { keepPanelsFresh } from "./core/panel.js";
import { addReportPanel } from "./panels/report.js";
import { fetchReports, listenForReports } from "./core/reports.js";
import { addSchedulePanel } from "./panels/schedule.js";
import { addWordsPanel } from "./panels/words.js";

const reporting = (what, height) => (node) => addReportPanel(node, what, height);
const PANELS = {
  MotionGuidance_MotionTokenExtract: addWordsPanel,
  MotionGuidance_BoxPrior: addBoxPanel,
  MotionGuidance_PiecewiseSchedule: addSchedulePanel,
  MotionGuidance_MotionCFG: reporting("the steps that were guided"),
  MotionGuidance_MotionCFGGuider: reporting("the steps that were guided"),
  MotionGuidance_SyntaxAttentionGuidance: reporting("the guided steps, and any loss"),
  MotionGuidance_PerturbedConditioning: reporting("the strength, or a warning", 0),
  MotionGuidance_AttentionMaps: addMapsPanel,
  MotionGuidance_LanguageModelQuestion: reporting("the question"),
  MotionGuidance_CompareMotion: reporting("each clip's figures"),
  MotionGuidance_Baseline: reporting("the steps that were guided"),
};

app.registerExtension({
  name: "MotionGuidance",
  setup() {
    const href = new URL("style.css", import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href }));
    rememberOpenedSubgraphs();
    listenForReports();
    keepPanelsFresh();
  },
  nodeCreated(node) {
    PANELS[node.comfyClass]?.(node);
  },
  afterConfigureGraph() {
    fetchReports();
  },
});
