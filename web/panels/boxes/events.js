// The prompt's actions as bars under the timeline. An event is {verb, subject, span, start, end}.

import { clamp, drag, element, percent, pointIn, tint } from "../../core/dom.js";
import { lastFrame, snapped } from "./keyframes.js";

const HELP = "Drag it or its ends to change when. A double click returns to the prompt's timing.";

/** `editor` has the state and `retime`. */
export function eventBars(editor) {
  const root = element("div", { class: "mg-events mg-scroll" });

  let known = [];

  function press(pointer, event, bar) {
    if (pointer.button) return;
    const { edge } = pointer.target.dataset;
    const { start, end } = event;
    const [from] = pointIn(root, pointer);
    const frame = 1 / lastFrame(editor.length);
    const move = ([to]) => {
      const moved = (time) => snapped(time + to - from, editor.length);
      if (edge === "start") event.start = clamp(moved(start), 0, Math.max(end - frame, 0));
      else if (edge === "end") event.end = clamp(moved(end), Math.min(start + frame, 1), 1);
      else {
        event.start = Math.min(moved(start), 1 - (end - start));
        event.end = Math.min(event.start + end - start, 1);
      }
      place(bar, event);
    };
    const finish = () => {
      if (event.start !== start || event.end !== end) editor.retime(event, [event.start, event.end]);
    };
    drag(root, pointer, move, finish);
    // Events still bubble to `root`, and a double click now reaches the bar.
    bar.setPointerCapture(pointer.pointerId);
  }

  function place({ style }, { start, end }) {
    Object.assign(style, { left: percent(start), width: percent(end - start) });
  }

  function drawBar(event) {
    const bar = element(
      "div",
      {
        class: `mg-event ${event.track === null ? "mg-unboxed" : ""}`,
        style: tint(event.track ?? 0),
        title: `${event.subject} ${event.verb}. ${HELP}`,
        onpointerdown: (pointer) => press(pointer, event, bar),
        ondblclick: () => editor.retime(event, null),
      },
      element("i", { "data-edge": "start" }),
      element("span", {}, `${event.subject} ${event.verb}`),
      element("i", { "data-edge": "end" }),
    );
    place(bar, event);
    return bar;
  }

  return {
    root,
    /** Without events, it takes back a drag. Actions that follow each other share a lane. */
    draw(events = known) {
      known = events;
      const lanes = [];
      for (const event of structuredClone(events).sort((a, b) => a.start - b.start)) {
        const free = lanes.find((lane) => lane.at(-1).end <= event.start + 1e-3);
        if (free) free.push(event);
        else lanes.push([event]);
      }
      root.replaceChildren(...lanes.map((lane) => element("div", {}, ...lane.map(drawBar))));
    },
  };
}
