// What Box Prior's editor says below the timeline.

const DRAG = "Drag a box or a corner to set a keyframe, or its arrow to draw its path.";
const AWAITED = { image: "picture", width: "size", height: "size", length: "length" };

/** `answer` is that of `read_boxes`. */
export function advice(inputs, answer) {
  return [...aboutBoxes(inputs, answer), ...aboutClip(answer)];
}

function aboutBoxes({ layout, request, notes, written, isLocked, hasBoxes, hasModel }, answer) {
  if (isLocked)
    return [
      `\`layout\` is wired, so its boxes ${written ? "are the last run's" : "appear after a run"}.`,
    ];
  if (hasBoxes) {
    const areKnown = request.last_run?.wired;
    return [`Wired boxes ${areKnown ? "are dashed, and are the last run's" : "appear after a run"}.`];
  }
  if (layout.trim()) {
    if (!answer.tracks.length) return ["No boxes. Drag on the frame to draw one."];
    const hasPlans = answer.tracks.some(({ isPlanned }) => isPlanned);
    const hasStarts = answer.tracks.some(({ keyframes }) => keyframes.length === 1);
    if (hasStarts && answer.clip.has_both_ends)
      return ["The clip has a last frame, so a box is left out until you drag its arrow to its end."];
    return [
      hasPlans && "Dotted paths are planned from the verbs.",
      DRAG,
      "With Shift, the whole path moves.",
    ];
  }
  if (!request.prompt) return notes;
  if (answer.why_no_plan && (!hasModel || answer.clip.has_picture))
    return [answer.why_no_plan, ...notes];
  if (!hasModel)
    return ["Planned from the prompt. Drag a box to make the layout your own.", ...notes];
  return [
    written
      ? "The language model's layout from the last run. Drag a box to keep it."
      : "This is the built-in plan. The language model's replaces it in a run, unless you keep it.",
  ];
}

function aboutClip({ clip, backdrop, awaited }) {
  const waits = Object.entries(awaited).map(
    ([name, source]) => `The ${AWAITED[name]} comes from ${source}, so it is known after a run.`,
  );
  const isKnown = clip.maker && Object.keys(awaited).every((name) => name === "image");
  return [
    isKnown && `The clip is ${clip.width} x ${clip.height}, as ${clip.maker} makes it.`,
    ...new Set(waits),
    backdrop?.is_from_run && "The picture is the last run's.",
  ];
}
