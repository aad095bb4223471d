// The command "Add motion guidance", and its places in the menus.

import { app } from "../../../scripts/app.js";
import { WORDS } from "../core/wires.js";
import { AMOUNT, planFor } from "./plan.js";
import { splice } from "./splice.js";

const ID = "MotionGuidance.AddMotionGuidance";
const LABEL = "Add motion guidance";
const READING_MILLISECONDS = 12000;

function say(severity, summary, detail) {
  // What is left to wire stays up until it is closed.
  const life = severity === "warn" ? undefined : READING_MILLISECONDS;
  app.extensionManager.toast.add({ severity, summary, detail, life });
}

function before(title, targets) {
  const titles = new Set(targets.map(({ node }) => node.title));
  return titles.size ? [`${title} is before ${[...titles].join(", ")}.`] : [];
}

/** Selects a node and brings it into view, in whichever subgraph it is. */
function reveal({ node, hosts }) {
  const { canvas } = app;
  if (canvas.graph !== node.graph) {
    canvas.setGraph(app.rootGraph);
    for (const host of hosts) canvas.openSubgraph(host.subgraph, host);
  }
  // The editor restores a subgraph's last view as it opens.
  requestAnimationFrame(() => {
    if (canvas.graph !== node.graph) return;
    canvas.selectItems([node]);
    canvas.fitViewToSelectionAnimated({ zoom: 0.25 });
  });
}

function addMotionGuidance() {
  const { models, clips, problems } = planFor(app.rootGraph);
  const done = [...before("Motion Amount", models), ...before("Motion Words", clips)];
  if (done.length) {
    app.canvas.emitBeforeChange();
    try {
      reveal([...splice(AMOUNT, "MODEL", models), ...splice(WORDS, "CLIP", clips)][0]);
    } finally {
      app.canvas.emitAfterChange();
    }
    say("success", "Motion guidance added", `${done.join(" ")} Set the amount, and run.`);
  } else if (!problems.length) {
    say("info", "Nothing to add", "This graph already has motion guidance.");
  }
  const summary = done.length ? "Part of the graph is not guided" : "Motion guidance not added";
  for (const problem of problems) say("warn", summary, problem);
}

app.registerExtension({
  name: "MotionGuidance.Command",
  commands: [{ id: ID, label: LABEL, icon: "pi pi-forward", function: addMotionGuidance }],
  menuCommands: [{ path: ["Edit"], commands: [ID] }],
  getCanvasMenuItems: () => [
    null,
    { content: LABEL, callback: () => app.extensionManager.command.execute(ID) },
  ],
});
