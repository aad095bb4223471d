// The prompts that a word node's `words` apply to, as far as they can be known before a run.

import { executionId, isComputed, valuesOf } from "./graph.js";
import { reportOf } from "./reports.js";
import { EXTRACT, NEGATIVE, chosenSource, encodersOf, wordsHolder } from "./wires.js";

const CHOICE = /\{[^{}|]*\|/;
const SETTINGS = ["target", "words", "camera_words"];
const NO_PROMPT = /system|template|json|data/i;
const draws = new WeakMap();

/** The editor itself resolves {a|b} and comments. One draw is kept until the text changes. */
function drawn(widget) {
  const { value } = widget;
  if (draws.get(widget)?.value !== value)
    draws.set(widget, { value, text: widget.serializeValue() });
  return draws.get(widget).text;
}

/** The widget whose choices the editor resolves. It leaves promoted and wired text as it is. */
function dynamicWidget(place, name) {
  const source = chosenSource(place, name);
  // The old Primitive node copies its value into the widget that it feeds.
  const isCopied = source?.node.type === "PrimitiveNode";
  const widget = isCopied ? place.node.widgets?.find((own) => own.name === name) : source?.widget;
  return widget?.dynamicPrompts ? widget : undefined;
}

/** The names of an encoder's inputs that hold prompts, the negative too. */
function textInputs({ node }) {
  const isText = (input) =>
    /text|prompt|positive|negative/i.test(input.name) || node.getWidgetFromSlot(input)?.element;
  return node.inputs
    .filter((input) => input.type === "STRING" && isText(input) && !NO_PROMPT.test(input.name))
    .map(({ name }) => name);
}

/** {text, note, isDraw}, or for a text that another node computes, the title that it is `from`. */
function typedText(place, name) {
  const source = chosenSource(place, name);
  if (source?.slot >= 0) return { from: source.node.title };
  const text = String(source?.widget?.value ?? "");
  const dynamic = dynamicWidget(place, name);
  if (!CHOICE.test(text)) return { text: dynamic ? drawn(dynamic) : text };
  if (dynamic)
    return {
      text: drawn(dynamic),
      note: "One draw of {a|b}. Each run draws its own.",
      isDraw: true,
    };
  const note =
    "ComfyUI picks from {a|b} only in text typed on the encoder, so here it stays as it is.";
  return { text, note };
}

/** An encoder's texts, each as `typedText` gives it. One with no `text` is not known yet. */
function textsOf(encoder, holder) {
  const typed = textInputs(encoder).map((name) => ({
    ...typedText(encoder, name),
    isNegative: encoder.isNegative || NEGATIVE.test(name),
  }));
  const [negatives, positives] = [true, false].map((side) =>
    typed.filter(({ isNegative }) => isNegative === side),
  );
  if (encoder.isNegative || (positives.length && positives.every(({ from }) => !from)))
    return typed;
  const report = reportOf(holder);
  const isOwn = holder.node === encoder.node;
  const encoded = ((isOwn ? report && [report] : report?.by[executionId(encoder)]) ?? [])
    .map(({ prompt }) => prompt)
    .filter((text) => !negatives.some((negative) => negative.text === text));
  const from = `The prompt comes from ${positives.find((each) => each.from)?.from ?? encoder.node.title}`;
  const found = encoded.map((text) => ({ text, note: `${from}. This is the last run's.` }));
  if (!found.length) found.push({ note: `${from}, so it is known after a run.` });
  return [...found.map((each) => ({ ...each, isComputed: true })), ...negatives];
}

function encodersFor(holder) {
  return holder.node.type === EXTRACT ? [holder] : encodersOf(holder);
}

/** What a language model said of this very text, and a note on whose reading is shown. */
function withReply(holder, text) {
  if (!isComputed(holder, "language_model")) return {};
  const report = reportOf(holder);
  if (report?.reply && report.prompt === text)
    return { reply: report.reply, note: "As the language model read it in the last run." };
  return { note: "This is the built-in reading. The language model's replaces it in a run." };
}

/**
 * For a word node, each positive prompt once: {prompt, notes, isDraw, isComputed, encoders}.
 * `prompt` is as the routes take it. There is none while the text is unknown.
 */
export function promptsOf(holder) {
  const texts = encodersFor(holder).flatMap((encoder) =>
    textsOf(encoder, holder).map((found) => ({ ...found, encoder })),
  );
  const allTexts = [...new Set(texts.map(({ text }) => text ?? null))];
  const unknown = SETTINGS.filter((name) => isComputed(holder, name));
  const prompts = new Map();
  for (const { text, note, isDraw, isComputed, isNegative, encoder } of texts) {
    if (isNegative) continue;
    const { reply, note: whose } = text === undefined ? {} : withReply(holder, text);
    const others = holder.node.type === EXTRACT ? undefined : allTexts.filter((t) => t !== text);
    const notes = [note, whose].filter(Boolean);
    const prompt =
      text === undefined ? undefined : { text, ...valuesOf(holder, ...SETTINGS), reply, others };
    notes.push(...unknown.map((name) => `Shown without \`${name}\`, which another node computes.`));
    const key = text ?? executionId(encoder);
    if (!prompts.has(key)) prompts.set(key, { prompt, notes, isDraw, isComputed, encoders: [] });
    prompts.get(key).encoders.push({ id: executionId(encoder), title: encoder.node.title });
  }
  const filled = [...prompts.values()].filter(({ prompt }) => prompt?.text.trim() !== "");
  return filled.length ? filled : [...prompts.values()].slice(0, 1);
}

/** As `promptsOf`, for the start of a `conditioningPath`. Its `words` are on the place `holder`. */
export function promptOf(encoder) {
  const holder = wordsHolder(encoder);
  const isItsOwn = ({ encoders }) => encoders.some(({ id }) => id === executionId(encoder));
  const { prompt, notes, isDraw } = promptsOf(holder).find(isItsOwn) ?? {
    notes: [`${encoder.node.title} holds no positive prompt.`],
  };
  return { prompt, notes, isDraw, holder };
}

export function drawAgain(holder) {
  for (const encoder of encodersFor(holder))
    for (const name of textInputs(encoder)) draws.delete(dynamicWidget(encoder, name));
}
