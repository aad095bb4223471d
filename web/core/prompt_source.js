// The prompt that a Motion Token Extract node will read, as far as it can be known before a run.

import { isComputed, sourceOf, valuesOf } from "./graph.js";
import { reportOf } from "./reports.js";

const CHOICE = /\{[^{}|]*\|/;
const draws = new WeakMap();

/** The editor itself resolves {a|b} and comments. One draw is kept until the text changes. */
function drawn(widget) {
  const { value } = widget;
  if (draws.get(widget)?.value !== value)
    draws.set(widget, { value, text: widget.serializeValue() });
  return draws.get(widget).text;
}

/** The widget whose choices the editor resolves. It leaves promoted and wired text as it is. */
function dynamicWidget(place) {
  const source = sourceOf(place, "text");
  // The old Primitive node copies its value into our widget.
  const isCopied = source.node.type === "PrimitiveNode";
  const widget = isCopied ? place.node.widgets.find(({ name }) => name === "text") : source.widget;
  return widget?.dynamicPrompts ? widget : undefined;
}

export function drawAgain(place) {
  draws.delete(dynamicWidget(place));
}

/** {prompt, notes, isDraw}. There is no `prompt` while the text is unknown. */
export function promptOf(place) {
  const report = reportOf(place);
  const prompt = valuesOf(place, "text", "target", "words", "camera_words");
  const dynamic = dynamicWidget(place);
  const notes = [];
  let isDraw = false;
  if (isComputed(place, "text")) {
    const from = `The prompt comes from ${sourceOf(place, "text").node.title}`;
    if (!report) return { notes: [`${from}, so it is known after a run.`] };
    prompt.text = report.prompt;
    notes.push(`${from}. This is the last run's.`);
  } else if (dynamic) {
    isDraw = CHOICE.test(prompt.text);
    prompt.text = drawn(dynamic);
    if (isDraw) notes.push("One draw of {a|b}. Each run draws its own.");
  } else if (CHOICE.test(prompt.text)) {
    notes.push(
      "ComfyUI picks from {a|b} only in text typed on this node, so here it stays as it is.",
    );
  }
  if (isComputed(place, "language_model")) {
    if (report?.reply && report.prompt === prompt.text) prompt.reply = report.reply;
    notes.push(
      prompt.reply
        ? "As the language model read it in the last run."
        : "This is the built-in reading. The language model's replaces it in a run.",
    );
  }
  for (const name of ["target", "words", "camera_words"]) {
    if (isComputed(place, name))
      notes.push(`Shown without \`${name}\`, which another node computes.`);
  }
  return { prompt, notes, isDraw };
}
