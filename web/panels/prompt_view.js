// One prompt with its words marked. Each word is a switch, for the mouse and for the keyboard.

import { element, tint } from "../core/dom.js";

const MOVES = {
  ArrowLeft: (at) => at - 1,
  ArrowRight: (at) => at + 1,
  Home: () => 0,
  End: () => Infinity,
};

/** `toggle(span)` is called for the word that the user switches. */
export function promptView(toggle) {
  const root = element("div", { class: "mg-prompt", role: "toolbar", onclick, onkeydown });
  let pieces = [];
  /** Tab stops at one word, and the arrow keys lead to the others. */
  let current = 0;
  const words = () => [...root.children];

  function moveTo(index, withFocus) {
    const all = words();
    current = Math.max(Math.min(index, all.length - 1), 0);
    root.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    all[current]?.setAttribute("tabindex", 0);
    if (withFocus) all[current]?.focus();
  }

  function onclick({ target }) {
    if (!target.matches(".mg-word")) return;
    moveTo(words().indexOf(target));
    toggle(pieces[[...root.childNodes].indexOf(target)].span);
  }

  /** The editor itself would pan with Space, and move the node with the arrows. */
  function onkeydown(event) {
    const { key, target } = event;
    if (Object.hasOwn(MOVES, key)) moveTo(MOVES[key](words().indexOf(target)), true);
    else if (key === "Enter" || key === " ") onclick(event);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function show(next, title, summary) {
    const hadFocus = root.contains(document.activeElement);
    redraw(root, pieces, next);
    pieces = next;
    root.dataset.title = title;
    root.setAttribute("aria-description", summary ?? "");
    moveTo(current, hadFocus && !root.contains(document.activeElement));
  }

  return { root, show };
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

function drawPiece({ text, span, strength, time, group, is_subject: isSubject, of }) {
  if (!span) return text;
  const label = [
    of?.join(", "),
    strength && strength !== 1 && `×${String(strength).replace("-", "−")}`,
    time && `${time.map((share) => Math.round(100 * share)).join("–")}%`,
  ];
  const attributes = {
    class: ["mg-word", isSubject && "mg-subject", strength < 0 && "mg-calmed"]
      .filter(Boolean)
      .join(" "),
    role: "button",
    tabindex: -1,
    "aria-pressed": Boolean(strength),
    "data-label": label.filter(Boolean).join(" ") || undefined,
    style: group === undefined ? undefined : tint(group),
  };
  return element("span", attributes, text);
}
