// The entry point: gives each node its panel.

import { app } from "../../scripts/app.js";
import { addBoxPanel } from "./panels/boxes/panel.js";
import { element } from "./core/dom.js";
import { rememberOpenedSubgraphs } from "./core/graph.js";
import { addMapsPanel } from "./panels/maps.js";
import { keepPanelsFresh } from "./core/panel.js";
import { addReportPanel } from "./panels/report.js";
import { followRuns } from "./core/reports.js";
import { addSchedulePanel } from "./panels/schedule.js";
import { addWordsPanel } from "./panels/words.js";

const PANELS = {
  words: addWordsPanel,
  boxes: addBoxPanel,
  schedule: addSchedulePanel,
  maps: addMapsPanel,
  report: (node, { placeholder, height }) => addReportPanel(node, placeholder, height),
};
/** The panel that each node type asks for in its schema. */
const wanted = new Map();

app.registerExtension({
  name: "MotionGuidance",
  setup() {
    const href = new URL("style.css", import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href }));
    rememberOpenedSubgraphs();
    followRuns();
    keepPanelsFresh();
  },
  beforeRegisterNodeDef(_, { name, input }) {
    const inputs = Object.values({ ...input?.required, ...input?.optional });
    const panel = inputs.map((spec) => spec?.[1]?.motion_guidance_panel).find(Boolean);
    if (panel) wanted.set(name, panel);
  },
  nodeCreated(node) {
    const panel = wanted.get(node.comfyClass);
    if (panel) PANELS[panel.kind](node, panel);
  },
});
