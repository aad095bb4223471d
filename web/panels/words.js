// The word nodes' panel: the prompts as they are read. A click on a word edits `words`.

import { button, element } from "../core/dom.js";
import { executionId, setValue } from "../core/graph.js";
import { Panel } from "../core/panel.js";
import { drawAgain, promptsOf } from "../core/prompt_source.js";
import { describeFailure, lastFailure, reportOf } from "../core/reports.js";
import { ask } from "../core/routes.js";
import { promptView } from "./prompt_view.js";

const HINT = "Highlighted words are guided. Click a word to switch it.";
const UNWIRED = "Connect `CLIP` to the node that encodes the prompt, and its words appear here.";
const EMPTY = "Type a prompt, and its motion words appear here.";

const canRepair = ({ repair }) => typeof repair === "string";

export function addWordsPanel(node) {
  const text = element("div", { class: "mg-scroll mg-text" });
  const repairer = button("Drop from words", "Remove the entries that fit no word", repair);
  const drawer = button("Draw again", "Show another draw", () => drawAgain(panel.place));
  repairer.hidden = drawer.hidden = true;
  const panel = new Panel(node, {
    kind: "words",
    parts: [text, element("div", { class: "mg-row mg-actions" }, repairer, drawer)],
    minHeight: 130,
    size: [420, node.findInputSlot("text") < 0 ? 320 : 460],
    read,
    show,
  });
  const views = [];
  let shown = [];

  async function show({ prompts, failure }) {
    const highlighted = async (each) => ({
      ...each,
      ...(each.prompt && (await ask("highlight", { prompt: each.prompt }))),
    });
    const answers = await Promise.all(prompts.map(highlighted));
    shown = answers.filter(({ prompt }) => prompt);
    for (const { root } of views.splice(shown.length)) root.remove();
    for (const [index, { pieces, encoders, summary }] of shown.entries()) {
      views[index] ??= promptView((span) => toggle(index, span));
      if (!views[index].root.parentNode) text.append(views[index].root);
      views[index].show(pieces, prompts.length > 1 ? encoders[0].title : "", summary);
    }
    repairer.hidden = !shown.some(canRepair);
    drawer.hidden = !shown.some(({ isDraw }) => isDraw);

    const problem = shown.find((each) => each.problem)?.problem ?? failure;
    const notes = new Set(answers.flatMap((each) => [each.note, ...each.notes]).filter(Boolean));
    if (problem) panel.warn(...new Set([problem, ...notes]));
    else if (notes.size) panel.note(...notes);
    else if (!prompts.length) panel.note(UNWIRED);
    else panel.note(shown.some(({ pieces }) => pieces.length) ? HINT : EMPTY);
  }

  function toggle(index, span) {
    const { text: clicked } = shown[index].prompt;
    panel.edit(async () => {
      const { prompt, isDraw, isComputed } =
        promptsOf(panel.place).find((each) => each.prompt?.text === clicked) ?? {};
      if (!prompt) return;
      // The next run's prompt may lack the word.
      const optional = Boolean(isDraw || isComputed);
      const { words } = await ask("toggle", { prompt, span, optional });
      setValue(panel.place, "words", words);
    });
  }

  function repair() {
    const { repair: words } = shown.find(canRepair);
    panel.edit(() => setValue(panel.place, "words", words));
  }
}

function read(place) {
  const prompts = promptsOf(place);
  return { prompts, failure: failureOf(place, prompts) };
}

/** The node's own error, or else why a computed prompt is missing. */
function failureOf(place, prompts) {
  const failure = lastFailure();
  if (!failure || reportOf(place)?.isOld) return undefined;
  if (failure.node === executionId(place) && reportOf(place)) return failure.message || undefined;
  return prompts.some(({ prompt }) => !prompt) ? describeFailure(failure) : undefined;
}
