// Motion Token Extract's panel: the prompt as it is read. A click on a word edits `words`.

import { button, element, tint } from "../core/dom.js";
import { setValue } from "../core/graph.js";
import { Panel } from "../core/panel.js";
import { drawAgain, promptOf } from "../core/prompt_source.js";
import { ask } from "../core/routes.js";

const HINT = "Highlighted words are perturbed. Click a word to switch it.";

export function addWordsPanel(node) {
  const view = element("div", { class: "mg-scroll mg-text", onclick: toggle });
  const panel = new Panel(node, {
    kind: "words",
    parts: [view],
    minHeight: 130,
    size: [420, 460],
    read: promptOf,
    show,
  });
  let shown = { pieces: [] };

  async function show({ prompt, notes, isDraw }) {
    const { pieces, problem, repair, note, summary } = prompt
      ? await ask("highlight", { prompt })
      : { pieces: [] };
    redraw(view, shown.pieces, pieces);
    shown = { text: prompt?.text, pieces };
    view.setAttribute("aria-description", summary ?? "");
    const again = isDraw && button("Draw again", "Show another draw", () => drawAgain(panel.place));
    if (problem) {
      const fix = () => panel.edit(() => setValue(panel.place, "words", repair));
      const title = "Remove the entries of `words` that the prompt lacks";
      panel.warn(repair !== null && button("Drop from words", title, fix), problem, again);
    } else if (note || notes.length) {
      panel.note(note, ...notes, again);
    } else {
      panel.note(pieces.length ? HINT : "Type a prompt, and its motion words appear here.");
    }
  }

  function toggle({ target }) {
    if (!target.matches(".mg-word")) return;
    const { text, pieces } = shown;
    const { span } = pieces[[...view.childNodes].indexOf(target)];
    panel.edit(async () => {
      const { prompt, isDraw } = promptOf(panel.place);
      if (prompt?.text !== text) return;
      const { words } = await ask("toggle", { prompt, span, optional: isDraw });
      setValue(panel.place, "words", words);
    });
  }
}

/** Typing changes a few pieces of thousands, so those before and after them stay in place. */
function redraw(view, old, pieces) {
  const looks = (piece) => JSON.stringify({ ...piece, span: Boolean(piece.span) });
  const shared = Math.min(old.length, pieces.length);
  let [head, tail] = [0, 0];
  while (head < shared && looks(old[head]) === looks(pieces[head])) head += 1;
  while (head + tail < shared && looks(old.at(-1 - tail)) === looks(pieces.at(-1 - tail)))
    tail += 1;
  for (const child of [...view.childNodes].slice(head, old.length - tail)) child.remove();
  const changed = new DocumentFragment();
  changed.append(...pieces.slice(head, pieces.length - tail).map(drawPiece));
  view.insertBefore(changed, view.childNodes[head] ?? null);
}

function drawPiece({ text, span, strength, group, is_subject: isSubject, of }) {
  if (!span) return text;
  const label = [of?.join(", "), strength && strength !== 1 && `×${strength}`].filter(Boolean);
  const attributes = {
    class: isSubject ? "mg-word mg-subject" : "mg-word",
    role: "button",
    "aria-pressed": Boolean(strength),
    "data-label": label.join(" ") || undefined,
    style: group === undefined ? undefined : tint(group),
  };
  return element("span", attributes, text);
}
