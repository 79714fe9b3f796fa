// A pair of axes, and the marks that can be drawn on them.
//
// A point is [u, v]: across and up, each from 0 to 1, or null where a number overflowed.
// x and y are pixels. A `look` is a list of classes from the style sheet.

import { clamp, svg, typeset } from "./dom.js";

export function isOnChart(u) {
  return u !== null && u >= 0 && u <= 1;
}

export function isKnown([u, v]) {
  return u !== null && v !== null;
}

export function pointsOf(across, up) {
  return across.map((u, i) => [u, up[i]]);
}

// The points of a line that crosses the whole chart, from its heights at even intervals.
export function sideToSide(heights) {
  return heights.map((v, i) => [i / (heights.length - 1), v]);
}

const TOP = 6; // pixels above the axes

// Each is drawn from its own middle.
const SHAPES = {
  circle: "m-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0z",
  triangle: "m0-4.4l4.2 7.2h-8.4z",
  diamond: "m0-4.4l4.4 4.4l-4.4 4.4l-4.4-4.4z",
};

function shortened(text, most) {
  if (text.length <= most) return text;
  return text.slice(0, most - 1) + "…";
}

function centredText(place, text) {
  return svg("text", { ...place, "text-anchor": "middle" }, text);
}

// It has three layers: a backdrop drawn once, marks cut off at the axes, and labels.
export class Plot {
  constructor(element, across, up) {
    const { width, height } = element.getBoundingClientRect();
    const tickLengths = up.ticks.map(([, text]) => typeset(text).length);
    this.left = 24 + 6.3 * Math.max(2, ...tickLengths);
    this.width = Math.max(1, width - this.left - 12);
    this.height = Math.max(1, height - 42);

    const box = { width: this.width, height: this.height };
    this.backdrop = svg("svg", box);
    this.marks = svg("svg", box);
    this.labels = svg("g", {});
    const layers = [this.axes(across, up), this.backdrop, this.marks, this.labels];
    const transform = `translate(${this.left} ${TOP})`;
    element.replaceChildren(svg("g", { transform }, layers));
  }

  x(u) {
    return Math.round(10 * u * this.width) / 10;
  }

  y(v) {
    return Math.round(10 * (1 - v) * this.height) / 10;
  }

  // A point as SVG writes it.
  at([u, v]) {
    return `${this.x(u)} ${this.y(v)}`;
  }

  // Where a point is, from the element's top left corner.
  pixelsOf([u, v]) {
    return [this.left + this.x(u), TOP + this.y(v)];
  }

  pointAt([x, y]) {
    return [(x - this.left) / this.width, 1 - (y - TOP) / this.height];
  }

  pixelsBetween(a, b) {
    const across = (a[0] - b[0]) * this.width;
    const up = (a[1] - b[1]) * this.height;
    return Math.hypot(across, up);
  }

  axes(across, up) {
    const below = { x: this.width / 2, y: this.height + 31 };
    const sideways = { transform: `translate(${10 - this.left} ${this.height / 2}) rotate(-90)` };
    return [
      up.ticks.map((tick) => this.leftTick(tick)),
      this.ticksThatFit(across.ticks).map((tick) => this.bottomTick(tick)),
      centredText(below, shortened(across.label, 40)),
      centredText(sideways, shortened(up.label, 28)),
    ];
  }

  leftTick([v, text]) {
    const gridLine = this.line([[0, v], [1, v]], "grid");
    const place = { x: -6, y: this.y(v) + 4, "text-anchor": "end" };
    return [gridLine, svg("text", place, typeset(text))];
  }

  bottomTick([u, text]) {
    const gridLine = this.line([[u, 0], [u, 1]], "grid");
    const place = { x: this.x(u), y: this.height + 15 };
    return [gridLine, centredText(place, typeset(text))];
  }

  // A tick is left out if its text would touch the one before it.
  ticksThatFit(ticks) {
    const kept = [];
    let freeFrom = -Infinity;
    for (const [u, text] of ticks) {
      const halfWidth = 3.3 * text.length + 3;
      if (this.x(u) - halfWidth < freeFrom) continue;
      kept.push([u, text]);
      freeFrom = this.x(u) + halfWidth;
    }
    return kept;
  }

  line(points, look) {
    const known = points.filter(isKnown);
    if (known.length < 2) return null;
    // Late steps crowd into the same pixels, so leave out those that would not show.
    const drawn = [known[0]];
    for (const point of known.slice(1, -1)) {
      if (this.pixelsBetween(point, drawn.at(-1)) > 1) drawn.push(point);
    }
    drawn.push(known.at(-1));
    const corners = drawn.map((point) => this.at(point));
    return svg("path", { class: look, d: "M" + corners.join("L") });
  }

  // Many short strokes as one element.
  strokes(pairs, look) {
    let d = "";
    for (const [from, to] of pairs) {
      if (isKnown(from) && isKnown(to)) d += `M${this.at(from)}L${this.at(to)}`;
    }
    return svg("path", { class: look, d });
  }

  // Many dots as one element. A stroke of no length is a dot.
  dots(points, look) {
    const pairs = points.map((point) => [point, point]);
    return this.strokes(pairs, `dots ${look}`);
  }

  // Many marks of one of the SHAPES, as one element.
  shapes(points, shape, look) {
    const marks = points.filter(isKnown).map((point) => `M${this.at(point)}${SHAPES[shape]}`);
    return svg("path", { class: `shapes ${look}`, d: marks.join("") });
  }

  // Closed loops, as one element.
  outlines(loops, look) {
    const closed = loops.map((points) => `M${points.map((point) => this.at(point)).join("L")}z`);
    return svg("path", { class: look, d: closed.join("") });
  }

  dot([u, v], radius, look) {
    if (!isOnChart(u) || !isOnChart(v)) return null;
    return svg("circle", { class: look, cx: this.x(u), cy: this.y(v), r: radius });
  }

  arrowhead(tip, from, look) {
    const rightwards = (tip[0] - from[0]) * this.width;
    const downwards = (from[1] - tip[1]) * this.height;
    const degrees = (Math.atan2(downwards, rightwards) * 180) / Math.PI;
    const transform = `translate(${this.at(tip)}) rotate(${degrees})`;
    return svg("path", { class: look, d: "M2 0L-9 -5L-9 5z", transform });
  }

  // Text beside a point, on the side that has more room.
  label([u, v], text, look) {
    const goesLeft = u > 0.6;
    const x = this.x(u) + (goesLeft ? -10 : 10);
    const y = clamp(this.y(v), 10, this.height - 4);
    const anchor = goesLeft ? "end" : "start";
    return svg("text", { class: look, x, y, "text-anchor": anchor }, text);
  }

  notice(text) {
    return centredText({ class: "label", x: this.width / 2, y: 16 }, text);
  }
}
