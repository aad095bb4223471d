// Box Prior's editor. Each edit is written to `layout` or `words` at once, and that text is its
// only state.

import { advice } from "./advice.js";
import { boxInputs, promptFor } from "./inputs.js";
import { boxRoster } from "./roster.js";
import { boxStage } from "./stage.js";
import { boxTimeline } from "./timeline.js";
import { element } from "../../core/dom.js";
import { executionId, setValue } from "../../core/graph.js";
import { Panel } from "../../core/panel.js";
import { ask } from "../../core/routes.js";

/** Each node's frame and selected box. An undo builds all nodes anew. */
const views = new Map();

export function addBoxPanel(node) {
  const editor = {
    tracks: [],
    wired: [],
    subjects: [],
    unboxed: [],
    unnamed: [],
    selected: 0,
    time: 0,
    length: 1,
    get track() {
      return this.tracks[this.selected];
    },
    select,
    seek,
    add,
    save,
    retime,
    switchPlan,
  };
  const [roster, stage, timeline] = [boxRoster(editor), boxStage(editor), boxTimeline(editor)];
  const controls = element(
    "div",
    { class: "mg-controls" },
    ...roster.parts,
    stage.root,
    timeline.root,
  );
  const panel = new Panel(node, {
    kind: "boxes",
    parts: [controls],
    minHeight: 400,
    size: [460, 700],
    read: boxInputs,
    show,
  });
  panel.root.addEventListener("keydown", onKey);
  controls.addEventListener("pointerdown", followGesture, { capture: true });
  // The editor plays the same animation, so the node need not grow to show the preview too.
  node.hideOutputImages = true;
  node.onDrawBackground = undefined;

  /** The tracks that `layout` stands for, to go back to when an edit is refused. */
  let saved = [];
  let writing = 0;
  let edits = 0;
  /** Settles once the pointer is up, and what it did has been done. */
  let gesture;
  let viewKey;

  async function show(inputs) {
    const { layout, written, request, hasBoxes, isLocked } = inputs;
    const editsInText = writing ? undefined : edits;
    const fields = {
      ...request,
      layout: layout.trim() ? layout : (written ?? ""),
      may_plan: !hasBoxes && !isLocked,
    };
    const answer = await ask("read_boxes", fields).catch((error) => {
      // An edit now would overwrite the text that the user is still typing.
      controls.inert = true;
      throw error;
    });
    await gesture;
    if (!node.graph) return;
    controls.inert = false;
    if (!viewKey) {
      viewKey = `${node.graph.rootGraph.id} ${executionId(panel.place)}`;
      Object.assign(editor, views.get(viewKey));
    }
    const { clip, subjects, unboxed, unnamed = [] } = answer;
    // Text from before an edit must not replace the tracks in hand.
    if (editsInText === edits) {
      Object.assign(editor, { tracks: isLocked ? [] : answer.tracks, unboxed });
      saved = structuredClone(editor.tracks);
    }
    Object.assign(editor, {
      wired: isLocked ? [...answer.wired, ...answer.tracks] : answer.wired,
      subjects,
      unnamed,
      length: clip.length,
      frameRate: clip.frame_rate,
      plansPaths: clip.plans_paths,
      isBlank: !layout.trim(),
      isLocked,
    });
    stage.setCanvas(clip, answer.backdrop);
    timeline.drawEvents(answer.events);
    draw();
    if (answer.problem) panel.warn(answer.problem);
    else panel.note(...advice(inputs, answer));
  }

  function followGesture({ button, target }) {
    // An open list keeps the release to itself.
    if (button || target.matches("select, input")) return;
    const listening = new AbortController();
    gesture = new Promise((done) => {
      for (const type of ["pointerup", "pointercancel"])
        addEventListener(type, () => setTimeout(done), { capture: true, signal: listening.signal });
    }).then(() => listening.abort());
  }

  function draw() {
    editor.selected = Math.max(Math.min(editor.selected, editor.tracks.length - 1), 0);
    for (const part of [roster, stage, timeline]) part.draw();
    seek(editor.time);
  }

  function seek(time) {
    editor.time = time;
    views.set(viewKey, { time, selected: editor.selected });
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
        const { layout } = await ask("write_boxes", { tracks: tracks.map(asDrawn) });
        setValue(panel.place, "layout", layout);
        saved = tracks;
        // Two quick edits may end in the text that was last read, while its plan is lost.
        panel.showAgain();
      } catch (error) {
        editor.tracks = structuredClone(saved);
        draw();
        throw error;
      } finally {
        writing -= 1;
      }
    });
  }

  /** A box that is drawn goes to the first subject that has none. */
  function add(box, name = editor.unboxed[0] ?? editor.subjects[0] ?? "subject") {
    editor.tracks.push({ name, keyframes: [[0, box]] });
    editor.unboxed = editor.unboxed.filter((other) => other !== name);
    if (editor.plansPaths) editor.time = 0;
    select(editor.tracks.length - 1);
    save();
  }

  function retime({ span }, time) {
    panel.edit(async () => {
      try {
        const { prompt, holder, isDraw } = promptFor(panel.place);
        const { words } = await ask("retime", { prompt, span, time, optional: isDraw });
        setValue(holder, "words", words);
      } catch (error) {
        timeline.drawEvents();
        throw error;
      }
    });
  }

  function switchPlan() {
    if (editor.isBlank) save();
    else panel.edit(() => setValue(panel.place, "layout", ""));
  }

  /** The editor's own Delete would remove the whole node. */
  function onKey(event) {
    if (event.target.matches("select, input") || !Object.hasOwn(timeline.keys, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!controls.inert) timeline.keys[event.key]();
  }
}

/** A planned path is not written, so that it goes on following the prompt. */
function asDrawn({ name, keyframes, hidden, isPlanned }) {
  return { name, keyframes: isPlanned ? keyframes.slice(0, 1) : keyframes, hidden };
}
