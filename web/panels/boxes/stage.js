// The frame of Box Prior's editor: the backdrop, each subject's path, and its box at one time.

import { api } from "../../../../scripts/api.js";
import { clamp, drag, element, percent, pointIn, shape, tint } from "../../core/dom.js";
import { SMALLEST, along, boxAt, dragged, frameAt, setKeyframe, shifted } from "./keyframes.js";

const GRIPS = ["nw", "ne", "sw", "se"];

function place({ style }, box) {
  const [left, top, width, height] = box.map(percent);
  Object.assign(style, { left, top, width, height });
}

/** `editor` has the state, `select`, `seek`, `add` and `save`. */
export function boxStage(editor) {
  const backdrop = element("img", { alt: "", draggable: "false", hidden: "" });
  const paths = shape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  const layer = element("div");
  const outline = element("div", { class: "mg-outline", hidden: "" });
  const frame = element(
    "div",
    { class: "mg-frame", onpointerdown: press },
    element("div", { class: "mg-backdrop" }, backdrop),
    paths,
    layer,
    outline,
  );
  const all = () => [...editor.tracks, ...editor.wired];

  function press(event) {
    if (event.button) return;
    const index = event.target.closest("[data-track]")?.dataset.track;
    if (index === undefined) return editor.isLocked || drawNewBox(event);
    const { grip = "" } = event.target.dataset;
    editor.select(Number(index));
    const change = (grip === "path" ? pathDrawer : boxMover)(event, grip);
    const move = (point) => {
      change(point);
      // Drawing every box again would take more than a frame's time in a large layout.
      paths.children[index].replaceWith(drawPath(editor.track, Number(index)));
      editor.seek(editor.time);
    };
    drag(frame, event, move, editor.save);
  }

  function boxMover(event, grip) {
    const { track, time, length } = editor;
    const [box, from] = [boxAt(track, time), pointIn(frame, event)];
    const { keyframes, hidden = [] } = structuredClone(track);
    // A planned path goes with the box that it starts from.
    const isWhole = event.shiftKey || (track.isPlanned && frameAt(time, length) === 0);
    return ([x, y]) => {
      const moved = dragged(box, grip, [x - from[0], y - from[1]]);
      track.isPlanned &&= isWhole;
      if (!isWhole) return setKeyframe(track, time, length, moved);
      track.keyframes = shifted(keyframes, box, moved);
      track.hidden = shifted(hidden, box, moved);
    };
  }

  /** The pointer's way replaces the path from this frame on. In the last frame, it extends it. */
  function pathDrawer(event) {
    const { track, time, length } = editor;
    const now = frameAt(time, length);
    if (now >= length - 1) return boxMover(event, "");
    const [box, points] = [boxAt(track, time), [pointIn(frame, event)]];
    const earlier = (keyframes = []) => keyframes.filter(([at]) => frameAt(at, length) < now);
    return (point) => {
      points.push(point);
      track.keyframes = [...earlier(track.keyframes), ...along(points, box, time, length)];
      Object.assign(track, { hidden: earlier(track.hidden), isPlanned: false });
      place(outline, track.keyframes.at(-1)[1]);
      outline.hidden = false;
    };
  }

  function drawNewBox(event) {
    const from = pointIn(frame, event);
    let box;
    const stretch = (point) => {
      const to = point.map((value) => clamp(value, 0, 1));
      const corner = to.map((value, axis) => Math.min(value, from[axis]));
      box = [...corner, ...to.map((value, axis) => Math.abs(value - from[axis]))];
      place(outline, box);
      outline.hidden = false;
    };
    drag(frame, event, stretch, () => {
      outline.hidden = true;
      if (Math.min(box[2], box[3]) >= SMALLEST) editor.add(box);
    });
  }

  function drawBox({ name }, index) {
    const isWired = index >= editor.tracks.length;
    const isSelected = index === editor.selected && !isWired;
    const attributes = {
      class: `mg-box ${isWired ? "mg-wired" : ""} ${isSelected ? "mg-selected" : ""}`,
      style: tint(index),
      "data-track": isWired ? undefined : index,
    };
    const grips = GRIPS.map((grip) => element("i", { "data-grip": grip }));
    const arrow = element("b", { "data-grip": "path", title: "Drag the way that it should go" });
    return element("div", attributes, element("span", {}, name), ...(isWired ? [] : [...grips, arrow]));
  }

  /** A line through the boxes' centres, and the outline of the last where that is elsewhere. */
  function drawPath({ keyframes, isPlanned }, index) {
    const centres = keyframes.map(([, box], at) => {
      const pen = keyframes[at - 1]?.[1] ? "L" : "M";
      return box ? `${pen}${box[0] + box[2] / 2} ${box[1] + box[3] / 2}` : "";
    });
    const [x, y, width, height] = keyframes.findLast(([, box]) => box)?.[1] ?? [0, 0, 0, 0];
    return shape(
      "g",
      { style: tint(index), class: isPlanned ? "mg-planned" : undefined },
      shape("path", { d: centres.join("") }),
      shape("path", { d: `M${x} ${y}h${width}v${height}h${-width}z`, class: "mg-goal" }),
    );
  }

  return {
    root: element("div", { class: "mg-stage" }, frame),
    /** The backdrop's `window` is the part of its picture that the clip shows. */
    setCanvas({ width, height }, picture) {
      frame.style.setProperty("--ratio", width / height);
      backdrop.hidden = !picture;
      if (!picture) return;
      const url = api.apiURL(`/view?${new URLSearchParams(picture.file)}`);
      if (backdrop.getAttribute("src") !== url) backdrop.src = url;
      const [x, y, across, down] = picture.window;
      place(backdrop, [-x / across, -y / down, 1 / across, 1 / down]);
    },
    draw() {
      outline.hidden = true;
      paths.replaceChildren(...all().map(drawPath));
      layer.replaceChildren(...all().map(drawBox));
    },
    seek() {
      all().forEach((track, index) => {
        const [box, drawn] = [boxAt(track, editor.time), layer.children[index]];
        drawn.hidden = !box;
        if (!box) return;
        place(drawn, box);
        // Smaller boxes lie on top, so that each can be reached. Of equals, the selected one does.
        const depth = Math.round(1000 / (0.01 + box[2] * box[3]));
        drawn.style.zIndex = depth + (index === editor.selected);
      });
    },
  };
}
