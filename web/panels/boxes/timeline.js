// The timeline of Box Prior's editor: scrubbing, playing, and the selected subject's keyframes.

import { button, clamp, drag, element, percent, pointIn, tint } from "../../core/dom.js";
import { boxAt, frameAt, keyframeAt, lastFrame, nearestBox, setKeyframe } from "./keyframes.js";

const FPS = 16;

/** `editor` has the state, `seek` and `save`. */
export function boxTimeline(editor) {
  const marks = element("div");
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
  const absence = button("", "Whether the subject is in the picture here", switchAbsence);
  let timer;

  const current = () => editor.track && keyframeAt(editor.track, editor.time, editor.length);
  const snapped = (share) => frameAt(clamp(share, 0, 1), editor.length) / lastFrame(editor.length);

  function step(frames) {
    const frame = frameAt(editor.time, editor.length) + frames;
    editor.seek(((frame + editor.length) % editor.length) / lastFrame(editor.length));
  }

  function start() {
    // It stops when the node is deleted or out of sight.
    timer = setInterval(() => (bar.offsetParent ? step(1) : pause()), 1000 / FPS);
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
      const scrub = ([share]) => editor.seek(snapped(share));
      scrub(pointIn(bar, event));
      return drag(bar, event, scrub);
    }
    const { keyframes } = editor.track;
    const [before, keyframe, after] = [-1, 0, 1].map((offset) => keyframes[Number(index) + offset]);
    const frame = 1 / lastFrame(editor.length);
    const earliest = Math.min(before ? before[0] + frame : 0, keyframe[0]);
    const latest = Math.max(after ? after[0] - frame : 1, keyframe[0]);
    const retime = ([share]) => {
      keyframe[0] = clamp(snapped(share), earliest, latest);
      event.target.style.left = percent(keyframe[0]);
      editor.seek(keyframe[0]);
    };
    editor.seek(keyframe[0]);
    drag(bar, event, retime, editor.save);
  }

  function set(box) {
    pause();
    setKeyframe(editor.track, editor.time, editor.length, box);
    editor.save();
  }

  function removeKeyframe() {
    const [{ track }, keyframe] = [editor, current()];
    if (!keyframe || track.keyframes.length === 1) return;
    track.keyframes = track.keyframes.filter((other) => other !== keyframe);
    editor.save();
  }

  function switchKeyframe() {
    if (current()) removeKeyframe();
    else set(boxAt(editor.track, editor.time));
  }

  function switchAbsence() {
    set(boxAt(editor.track, editor.time) ? null : nearestBox(editor.track, editor.time));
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
      element("div", { class: "mg-row" }, play, counter, key, absence),
    ),
    pause,
    keys: {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Delete: removeKeyframe,
      Backspace: removeKeyframe,
    },
    draw() {
      marks.style = tint(editor.selected);
      marks.replaceChildren(...drawMarks());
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
