// Building elements. Strings become text nodes, so a prompt is never read as markup.

function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, title, onclick) {
  return element("button", { type: "button", title, onclick }, label);
}

/** The hues of Box Prior's preview output. */
export function tint(index) {
  return `--hue: ${Math.round((0.08 + index * 0.382) * 360) % 360}`;
}

export const percent = (share) => `${share * 100}%`;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Where a pointer is, in fractions of an element, at any zoom. */
export function pointIn(area, event) {
  const { left, top, width, height } = area.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/** Follows a pressed pointer. `finish` is called only if it moved by more than a click does. */
export function drag(area, press, move, finish) {
  const listening = new AbortController();
  const { signal } = listening;
  let hasMoved = false;
  const follow = (event) => {
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 2;
    if (hasMoved) move(pointIn(area, event));
  };
  const release = () => {
    listening.abort();
    if (hasMoved) finish?.();
  };
  area.setPointerCapture(press.pointerId);
  area.addEventListener("pointermove", follow, { signal });
  area.addEventListener("pointerup", release, { signal });
  area.addEventListener("pointercancel", release, { signal });
}
