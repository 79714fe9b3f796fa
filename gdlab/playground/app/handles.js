// A handle: something on a chart that is moved by mouse, finger or arrow keys.
//
// Only a handle takes a finger's drag. Anywhere else on a chart, that scrolls the page.

import { clamp, html } from "./player/dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const KEY_STEP = 0.02; // of the chart

function onChart(point) {
  return point.map((share) => clamp(share ?? 0.5, 0, 1));
}

export class Handle {
  point = [0, 0]; // in the units of plot.js
  grip = null; // during a drag: where the handle is, from the pointer

  // `ways` is [across, up]: whether it moves in each. `onMove` is called after each move.
  constructor(panel, { look, label, ways = [true, true], onMove }) {
    Object.assign(this, { panel, ways, onMove });
    const element = html("div", { class: `handle ${look}`, tabindex: 0, role: "slider", "aria-label": label });
    if (!ways[0]) element.setAttribute("aria-orientation", "vertical");
    element.addEventListener("pointerdown", (event) => this.grab(event));
    element.addEventListener("pointermove", (event) => this.follow(event));
    element.addEventListener("lostpointercapture", () => this.letGo());
    element.addEventListener("keydown", (event) => this.nudge(event));
    element.addEventListener("keyup", () => this.letGo());
    element.addEventListener("blur", () => this.letGo());
    this.element = element;
    panel.area.append(element);
  }

  // A handle whose point is off the chart waits at the edge.
  place(point) {
    this.point = point;
    const shown = onChart(point);
    const [x, y] = this.panel.plot.pixelsOf(shown);
    const [across, up] = shown.map((share) => Math.round(100 * share));
    this.element.style.translate = `${x}px ${y}px`;
    this.element.setAttribute("aria-valuenow", this.ways[1] ? up : across);
    this.element.setAttribute("aria-valuetext", `${across}% across, ${up}% up`);
  }

  moveTo(point) {
    const target = onChart(point);
    this.place(this.point.map((share, i) => (this.ways[i] ? target[i] : share)));
    this.onMove(this.point);
  }

  grab(event) {
    if (event.button !== 0) return;
    event.preventDefault();
    event.stopPropagation();
    const pointer = this.panel.pointOf(event);
    this.element.focus({ preventScroll: true, focusVisible: false });
    this.grip = onChart(this.point).map((share, i) => share - pointer[i]);
    this.element.setPointerCapture(event.pointerId);
  }

  follow(event) {
    if (!this.grip) return;
    this.moveTo(this.panel.pointOf(event).map((share, i) => share + this.grip[i]));
  }

  nudge(event) {
    const direction = ARROWS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const step = event.shiftKey ? KEY_STEP / 10 : KEY_STEP;
    this.moveTo(onChart(this.point).map((share, i) => share + step * direction[i]));
  }

  letGo() {
    this.grip = null;
    this.panel.session.endDrag();
  }
}
