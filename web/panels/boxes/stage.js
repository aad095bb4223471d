// The frame of Box Prior's editor: the backdrop, each subject's path, and its box at one time.

import { drag, element, percent, pointIn, shape, tint } from "../../core/dom.js";
import { boxAt, dragged, setKeyframe } from "./keyframes.js";

const GRIPS = ["nw", "ne", "sw", "se"];

/** `editor` has the state, `select`, `seek` and `save`. */
export function boxStage(editor) {
  const backdrop = element("img", { alt: "", draggable: "false" });
  const paths = shape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  const layer = element("div");
  const frame = element("div", { class: "mg-frame", onpointerdown: press }, backdrop, paths, layer);
  const all = () => [...editor.tracks, ...editor.wired];

  function press(event) {
    const index = event.target.closest("[data-track]")?.dataset.track;
    if (event.button || index === undefined) return;
    const grip = event.target.dataset.grip ?? "";
    editor.select(Number(index));
    const { track, time, length } = editor;
    const [box, from] = [boxAt(track, time), pointIn(frame, event)];
    const before = structuredClone(track.keyframes);
    const move = ([x, y]) => {
      if (track !== editor.track) return;
      const by = [x - from[0], y - from[1]];
      if (event.shiftKey)
        track.keyframes = before.map(([at, old]) => [at, old && dragged(old, grip, by)]);
      else setKeyframe(track, time, length, dragged(box, grip, by));
      // Drawing every box again would take more than a frame's time in a large layout.
      paths.children[index].replaceWith(drawPath(track, Number(index)));
      editor.seek(time);
    };
    drag(frame, event, move, editor.save);
  }

  function drawBox({ name }, index) {
    const isWired = index >= editor.tracks.length;
    const isSelected = index === editor.selected && !isWired;
    const attributes = {
      class: `mg-box ${isWired ? "mg-wired" : ""} ${isSelected ? "mg-selected" : ""}`,
      style: tint(index),
      "data-track": isWired ? undefined : index,
    };
    const grips = isWired ? [] : GRIPS.map((grip) => element("i", { "data-grip": grip }));
    return element("div", attributes, element("span", {}, name), ...grips);
  }

  function drawPath({ keyframes }, index) {
    const centres = keyframes.map(([, box], at) => {
      const pen = keyframes[at - 1]?.[1] ? "L" : "M";
      return box ? `${pen}${box[0] + box[2] / 2} ${box[1] + box[3] / 2}` : "";
    });
    return shape("path", { d: centres.join(""), style: tint(index) });
  }

  return {
    root: element("div", { class: "mg-stage" }, frame),
    setCanvas(ratio, url) {
      frame.style.setProperty("--ratio", ratio);
      backdrop.hidden = !url;
      if (url && backdrop.getAttribute("src") !== url) backdrop.src = url;
    },
    draw() {
      paths.replaceChildren(...all().map(drawPath));
      layer.replaceChildren(...all().map(drawBox));
    },
    seek() {
      all().forEach((track, index) => {
        const [box, drawn] = [boxAt(track, editor.time), layer.children[index]];
        drawn.hidden = !box;
        const [left, top, width, height] = box?.map(percent) ?? [];
        if (box) Object.assign(drawn.style, { left, top, width, height });
      });
    },
  };
}
