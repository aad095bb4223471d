// The rows above the frame: a chip for each box and for each subject without one, and their tools.

import { button, element, tint } from "../../core/dom.js";

const NEW_BOX = [0.35, 0.3, 0.3, 0.4];
const MOST_UNBOXED = 6;
let made = 0;

/** `editor` has the state, `select`, `add`, `save` and `switchPlan`. */
export function boxRoster(editor) {
  const chips = element("div", { class: "mg-chips mg-scroll" });
  const names = element("datalist", { id: `mg-names-${made++}` });
  const namer = element("input", {
    "aria-label": "Name",
    title: "The selected box's name: a word of the prompt",
    list: names.id,
    onchange: rename,
  });
  const adder = element("select", {
    title: "Add a box for a subject of the prompt",
    onchange() {
      editor.add(NEW_BOX, adder.value);
      adder.selectedIndex = 0;
    },
  });
  const remover = button("Remove", "Remove the selected box", once(remove));
  const holder = button("", "", once(switchPath));
  const planner = button("", "", once(editor.switchPlan));
  /** The box whose name is being typed. A click on another selects that before the field commits. */
  let named;
  namer.addEventListener("input", () => (named = editor.selected));

  function rename() {
    const track = editor.tracks[named];
    named = undefined;
    if (!track || !namer.value.trim()) return draw();
    track.name = namer.value;
    editor.save();
  }

  function remove() {
    editor.tracks.splice(editor.selected, 1);
    editor.save();
  }

  /** On a start picture one keyframe asks for a planned path, so holding still takes two. */
  function switchPath() {
    const { track } = editor;
    const [, box] = track.keyframes.find(([, first]) => first);
    track.keyframes = (track.isPlanned ? [0, 1] : [0]).map((time) => [time, box]);
    Object.assign(track, { hidden: [], isPlanned: false });
    editor.save();
  }

  function drawChip({ name }, index) {
    const isUnnamed = editor.unnamed.includes(name);
    const help = isUnnamed ? "The prompt lacks this name. Select it to rename it" : "Select this box";
    const chip = button(name, help, () => editor.select(index));
    chip.style = tint(index);
    chip.classList.toggle("mg-unnamed", isUnnamed);
    chip.setAttribute("aria-pressed", index === editor.selected);
    return chip;
  }

  function drawUnboxed(name) {
    const add = once(() => editor.add(NEW_BOX, name));
    const chip = button(`+ ${name}`, "This subject has no box. Add one", add);
    chip.className = "mg-unboxed";
    chip.disabled = editor.isLocked;
    return chip;
  }

  function draw() {
    const { track, tracks, subjects, unboxed, isBlank, isLocked } = editor;
    chips.replaceChildren(...tracks.map(drawChip), ...unboxed.slice(0, MOST_UNBOXED).map(drawUnboxed));
    names.replaceChildren(...subjects.map((name) => new Option(name)));
    adder.replaceChildren(...["Add box", ...subjects].map((name) => new Option(name)));
    adder.disabled = isLocked || !subjects.length;
    if (named === undefined) namer.value = track?.name ?? "";
    namer.disabled = remover.disabled = !track;
    holder.hidden = !editor.plansPaths;
    holder.disabled = !track || track.keyframes.length === 1;
    holder.textContent = track?.isPlanned ? "Hold still" : "Plan path";
    holder.title = track?.isPlanned
      ? "Keep this box where it starts"
      : "Keep only where this box starts, and let the prompt's verbs move it";
    planner.disabled = isLocked || (isBlank && !track);
    planner.textContent = isBlank ? "Keep plan" : "Reset";
    planner.title = isBlank ? "Write these boxes into `layout`" : "Empty `layout`, to plan again";
  }

  return {
    parts: [
      chips,
      element("div", { class: "mg-row" }, namer, names, adder, remover, holder, planner),
    ],
    draw,
  };
}

/** The second click of a double click would act on whatever the first one brought up. */
function once(action) {
  return (event) => event.detail > 1 || action();
}
