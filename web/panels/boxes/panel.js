// Box Prior's editor. Each edit is written to `layout` at once, and that text is its only state.

import { boxInputs } from "./inputs.js";
import { boxStage } from "./stage.js";
import { boxTimeline } from "./timeline.js";
import { button, element, tint } from "../../core/dom.js";
import { setValue } from "../../core/graph.js";
import { Panel } from "../../core/panel.js";
import { ask } from "../../core/routes.js";

const NEW_BOX = [0.35, 0.3, 0.3, 0.4];

export function addBoxPanel(node) {
  const editor = {
    tracks: [],
    wired: [],
    selected: 0,
    time: 0,
    length: 1,
    get track() {
      return this.tracks[this.selected];
    },
    select,
    seek,
    save,
  };
  const [stage, timeline] = [boxStage(editor), boxTimeline(editor)];
  const chips = element("div", { class: "mg-chips mg-scroll" });
  const adder = element("select", {
    title: "Add a box for a subject of the prompt",
    onchange: add,
  });
  const remover = button("Remove", "Remove the selected box", remove);
  const planner = button("", "", switchPlan);
  const controls = element(
    "div",
    { class: "mg-controls" },
    element("div", { class: "mg-row" }, chips, adder, remover, planner),
    stage.root,
    timeline.root,
  );
  const panel = new Panel(node, {
    kind: "boxes",
    parts: [controls],
    minHeight: 300,
    size: [460, 640],
    read: boxInputs,
    show,
  });
  panel.root.addEventListener("keydown", onKey);
  // The editor plays the same animation, so the node need not grow to show the preview too.
  node.hideOutputImages = true;
  node.onDrawBackground = undefined;

  let isBlank = true;
  /** The tracks that `layout` stands for, to go back to when an edit is refused. */
  let saved = { text: undefined, tracks: [] };
  let writing = 0;
  let edits = 0;

  async function show(inputs) {
    const { layout, written, width, height, prompt, hasBoxes, isLocked } = inputs;
    stage.setCanvas(width / height, inputs.backdrop);
    editor.length = inputs.length;
    controls.inert = false;
    const text = layout.trim() ? layout : (written ?? "");
    const editsInText = writing ? undefined : edits;
    const answer = await ask("read_boxes", { layout: text, width, height, prompt }).catch(
      (error) => {
        // An edit now would overwrite the text that the user is still typing.
        controls.inert = true;
        throw error;
      },
    );
    isBlank = !layout.trim();
    const isUnplanned = answer.planned && (hasBoxes || isLocked);
    // Neither text from before an edit nor our own, read back, may replace the tracks in hand.
    if (editsInText === edits && (isBlank || isLocked || layout !== saved.text)) {
      editor.tracks = isUnplanned || isLocked ? [] : answer.tracks;
      saved = { tracks: structuredClone(editor.tracks) };
    }
    editor.wired = isLocked && !answer.planned ? answer.tracks : (inputs.wired ?? []);
    adder.replaceChildren(...["Add box", ...answer.subjects].map((name) => new Option(name)));
    adder.disabled = isLocked || !answer.subjects.length;
    planner.textContent = isBlank ? "Keep plan" : "Reset";
    planner.title = isBlank ? "Write these boxes into `layout`" : "Empty `layout`, to plan again";
    draw();
    if (answer.problem && !isUnplanned) panel.warn(answer.problem);
    else if (isBlank && inputs.hasStartImage && !hasBoxes && !isLocked) {
      panel.warn(
        "A plan cannot see the start image, so a run refuses it. Drag each box onto its subject.",
      );
    } else panel.note(...advice(inputs, isBlank));
  }

  function draw() {
    editor.selected = Math.max(Math.min(editor.selected, editor.tracks.length - 1), 0);
    chips.replaceChildren(...editor.tracks.map(drawChip));
    remover.disabled = !editor.track;
    planner.disabled = isBlank && !editor.track;
    stage.draw();
    timeline.draw();
    seek(editor.time);
  }

  function drawChip({ name }, index) {
    const chip = button(name, "Select this box", () => select(index));
    chip.style = tint(index);
    chip.setAttribute("aria-pressed", index === editor.selected);
    return chip;
  }

  function seek(time) {
    editor.time = time;
    stage.seek();
    timeline.seek();
  }

  function select(index) {
    timeline.pause();
    editor.selected = index;
    draw();
    panel.root.focus({ preventScroll: true });
  }

  function save() {
    const tracks = structuredClone(editor.tracks);
    writing += 1;
    edits += 1;
    draw();
    panel.edit(async () => {
      try {
        const { layout } = await ask("write_boxes", { tracks });
        setValue(panel.place, "layout", layout);
        saved = { text: layout, tracks };
      } catch (error) {
        editor.tracks = structuredClone(saved.tracks);
        draw();
        throw error;
      } finally {
        writing -= 1;
      }
    });
  }

  function add() {
    editor.tracks.push({ name: adder.value, keyframes: [[0, NEW_BOX]] });
    adder.selectedIndex = 0;
    select(editor.tracks.length - 1);
    save();
  }

  function remove() {
    editor.tracks.splice(editor.selected, 1);
    save();
  }

  function switchPlan() {
    if (isBlank) save();
    else panel.edit(() => setValue(panel.place, "layout", ""));
  }

  /** The editor's own Delete would remove the whole node. */
  function onKey(event) {
    if (event.target === adder || !Object.hasOwn(timeline.keys, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!controls.inert) timeline.keys[event.key]();
  }
}

function advice({ prompt, notes, written, wired, isLocked, hasBoxes, hasModel }, isBlank) {
  if (isLocked)
    return [
      `\`layout\` is wired, so its boxes ${written ? "are the last run's" : "appear after a run"}.`,
    ];
  if (hasBoxes)
    return [`Wired boxes ${wired ? "are dashed, and are the last run's" : "appear after a run"}.`];
  if (!isBlank) return ["Drag a box or its corners to set a keyframe. With Shift, the whole path."];
  if (!prompt) return notes;
  if (!hasModel)
    return ["Planned from the prompt. Drag a box to make the layout your own.", ...notes];
  return [
    written
      ? "The language model's layout from the last run. Drag a box to keep it."
      : "This is the built-in plan. The language model's replaces it in a run, unless you keep it.",
  ];
}
