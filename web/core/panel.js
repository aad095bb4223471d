// A panel is a view of a node's inputs. It has no value, so it is in no saved file and no job.

import { app } from "../../../scripts/app.js";
import { clamp, element } from "./dom.js";
import { placeOf } from "./graph.js";
import { refreshReports } from "./reports.js";
import { Unreachable } from "./routes.js";

// No event covers typing, rewiring, undo and promoted widgets alike, so inputs are compared.
const POLL_MILLISECONDS = 100;
const RETRY_MILLISECONDS = 3000;
const MARGIN = 6;

const panels = new WeakMap();
let made = 0;

export class Panel {
  #message = element("div", { class: "mg-message", role: "status" });
  #shown;
  #isBusy = false;

  /** `read(place)` gathers plain values, and `show(values)` is called when they have changed. */
  constructor(node, { kind, parts, minHeight, size, read, show }) {
    Object.assign(this, { node, read, show });
    this.root = element(
      "div",
      {
        class: `mg-panel mg-${kind}`,
        style: `min-height: ${minHeight}px`,
        tabindex: -1,
        "data-capture-wheel": "true",
        onwheel: zoomUnlessScrolling,
      },
      ...parts,
      this.#message,
    );
    // After an undo, the Vue renderer keeps the old node's element unless the type is new, or in
    // older editors the name.
    const id = `motion_guidance_panel_${made++}`;
    const widget = node.addDOMWidget(id, id, this.root, {
      serialize: false,
      hideInPanel: true,
      margin: MARGIN,
      getMinHeight: () => minHeight + 2 * MARGIN,
    });
    widget.serialize = false;
    startAtLeast(node, size);
    panels.set(node, this);
  }

  get place() {
    return placeOf(this.node);
  }

  note(...parts) {
    this.#message.classList.remove("mg-error");
    const shown = parts.filter(Boolean).flatMap((part) => [...withCode(part), " "]);
    this.#message.replaceChildren(...shown);
  }

  warn(...parts) {
    this.note(...parts);
    this.#message.classList.add("mg-error");
  }

  /** For what the user does. Edits run in order, and a failure is shown in the panel. */
  edit(action) {
    this.edits = Promise.resolve(this.edits)
      .then(() => this.node.graph && action())
      .catch((error) => this.warn(error.message));
    return this.edits;
  }

  /** Have the next look show the values, even if they are those that it showed last. */
  showAgain() {
    this.#shown = undefined;
  }

  /** One request at a time, so a slow answer never replaces a newer one. */
  async refresh() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      const values = this.read(this.place);
      if (same(values, this.#shown)) return;
      this.#shown = values;
      await this.show(values);
      this.root.classList.remove("mg-stale");
    } catch (error) {
      this.warn(error.message);
      this.root.classList.add("mg-stale");
      if (error instanceof Unreachable) setTimeout(() => this.showAgain(), RETRY_MILLISECONDS);
    } finally {
      this.#isBusy = false;
    }
  }
}

export function keepPanelsFresh() {
  const start = performance.now();
  refreshReports(); // Also when hidden, or a night of jobs would pile up.
  const nodes = (!document.hidden && app.canvas.graph?.nodes) || [];
  for (const node of nodes) if (!node.collapsed) panels.get(node)?.refresh();
  // A very large graph is looked at less often, so that the editor stays smooth.
  setTimeout(keepPanelsFresh, clamp(20 * (performance.now() - start), POLL_MILLISECONDS, 1000));
}

/** Messages put an input's name in backticks. */
function withCode(part) {
  if (typeof part !== "string") return [part];
  return part.split(/`(\w+)`/).map((text, at) => (at % 2 ? element("code", {}, text) : text));
}

function same(a, b) {
  if (Object.is(a, b)) return true;
  if (!(a instanceof Object && b instanceof Object)) return false;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** A new node's size. A saved workflow's size is applied later, and wins. */
function startAtLeast(node, size) {
  node.setSize(size.map((side, axis) => Math.max(side, node.computeSize()[axis])));
}

function zoomUnlessScrolling(event) {
  const scroller = event.target.closest(".mg-scroll, .mg-message");
  if (!event.ctrlKey && scroller?.scrollHeight > scroller?.clientHeight) return;
  event.preventDefault();
  event.stopPropagation();
  app.canvas.processMouseWheel(event);
}
