// The timeline of Box Prior's editor: scrubbing, playing, and the selected subject's keyframes.

import { button, clamp, drag, element, percent, pointIn, tint } from "../../core/dom.js";
import { eventBars } from "./events.js";
import { boxAt, frameAt, keyframeAt, lastFrame, setKeyframe, snapped } from "./keyframes.js";
import { gapsOf, switchPresence } from "./presence.js";

/** `editor` has the state, `seek`, `save` and `retime`. */
export function boxTimeline(editor) {
  const marks = element("div");
  const events = eventBars(editor);
  const playhead = element("b");
  const bar = element(
    "div",
    { class: "mg-bar", role: "slider", "aria-label": "Frame", onpointerdown: press },
    playhead,
    marks,
  );
  const counter = element("span", { class: "mg-counter" });
  const play = button("Play", "Play the layout", () => (timer ? pause() : start()));
  const key = button("", "Add or remove a keyframe at this frame", switchKeyframe);
  const absence = button("", "Have the subject leave, or come back, at this frame", () => edit(switchPresence));
  let timer;

  const current = () => editor.track && keyframeAt(editor.track, editor.time, editor.length);

  function step(frames) {
    const frame = frameAt(editor.time, editor.length) + frames;
    editor.seek(((frame + editor.length) % editor.length) / lastFrame(editor.length));
  }

  function start() {
    // It stops when the node is deleted or out of sight.
    timer = setInterval(() => (bar.offsetParent ? step(1) : pause()), 1000 / editor.frameRate);
    play.textContent = "Pause";
  }

  function pause() {
    timer = clearInterval(timer);
    play.textContent = "Play";
  }

  function press(event) {
    if (event.button) return;
    pause();
    const { keyframe: index } = event.target.dataset;
    if (index === undefined) {
      const scrub = ([share]) => editor.seek(snapped(share, editor.length));
      scrub(pointIn(bar, event));
      return drag(bar, event, scrub);
    }
    const { keyframes } = editor.track;
    const [before, keyframe, after] = [-1, 0, 1].map((offset) => keyframes[Number(index) + offset]);
    const frame = 1 / lastFrame(editor.length);
    const earliest = Math.min(before ? before[0] + frame : 0, keyframe[0]);
    const latest = Math.max(after ? after[0] - frame : 1, keyframe[0]);
    const retime = ([share]) => {
      keyframe[0] = clamp(snapped(share, editor.length), earliest, latest);
      editor.track.isPlanned = false;
      event.target.style.left = percent(keyframe[0]);
      editor.seek(keyframe[0]);
    };
    editor.seek(keyframe[0]);
    drag(bar, event, retime, editor.save);
  }

  /** Any edit here makes a planned path the user's own. */
  function edit(change) {
    pause();
    change(editor.track, editor.time, editor.length);
    editor.track.isPlanned = false;
    editor.save();
  }

  function removeKeyframe() {
    const [{ track }, keyframe] = [editor, current()];
    if (!keyframe || track.keyframes.length === 1) return;
    edit(() => (track.keyframes = track.keyframes.filter((other) => other !== keyframe)));
  }

  function switchKeyframe() {
    if (current()) removeKeyframe();
    else edit((track, time, length) => setKeyframe(track, time, length, boxAt(track, time)));
  }

  function drawGap([first, last]) {
    const [start, end] = [first - 0.5, last + 0.5].map((frame) =>
      clamp(frame / lastFrame(editor.length), 0, 1),
    );
    return element("div", {
      class: "mg-gap",
      title: `Absent in frames ${first + 1} to ${last + 1}`,
      style: `left: ${percent(start)}; width: ${percent(end - start)}`,
    });
  }

  function drawMarks() {
    // A layout from a detector may have more keyframes than the clip has frames.
    const keyframes = editor.track?.keyframes ?? [];
    const byFrame = new Map(
      keyframes.map(([time], index) => [frameAt(time, editor.length), index]),
    );
    return [...byFrame.values()].map((index) => {
      const [time, box] = keyframes[index];
      const attributes = { "data-keyframe": index, style: `left: ${percent(time)}` };
      return element("i", { ...attributes, class: box ? undefined : "mg-absent" });
    });
  }

  return {
    root: element(
      "div",
      { class: "mg-timeline" },
      bar,
      events.root,
      element("div", { class: "mg-row" }, play, counter, key, absence),
    ),
    pause,
    drawEvents: events.draw,
    keys: {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Delete: removeKeyframe,
      Backspace: removeKeyframe,
    },
    draw() {
      marks.style = tint(editor.selected);
      const gaps = editor.track ? gapsOf(editor.track, editor.length) : [];
      marks.replaceChildren(...gaps.map(drawGap), ...drawMarks());
    },
    seek() {
      const { track, time, length } = editor;
      const [frame, keyframe] = [Math.min(frameAt(time, length) + 1, length), current()];
      playhead.style.left = percent(time);
      bar.setAttribute("aria-valuenow", frame);
      counter.textContent = `Frame ${frame} of ${length}`;
      key.textContent = keyframe ? "Remove keyframe" : "Add keyframe";
      key.disabled = !track || (Boolean(keyframe) && track.keyframes.length === 1);
      absence.textContent = track && !boxAt(track, time) ? "Present" : "Absent";
      absence.disabled = !track;
    },
  };
}
