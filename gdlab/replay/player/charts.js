// The three charts. Positions arrive between 0 and 1, or as null where a number overflowed.

import { clamp, classes, nearest, show, svg, typeset } from "./dom.js";

const within = (u) => u !== null && u >= 0 && u <= 1;
const known = ([u, v]) => u !== null && v !== null;
const shortened = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);

// A pair of axes with three layers: a backdrop drawn once, marks cut off at the axes, and labels.
class Plot {
  constructor(element, across, up) {
    const { width, height } = element.getBoundingClientRect();
    const tickRoom = 6.3 * Math.max(2, ...up.ticks.map(([, text]) => typeset(text).length));
    this.left = 24 + tickRoom;
    this.width = Math.max(1, width - this.left - 12);
    this.height = Math.max(1, height - 42);
    const box = { width: this.width, height: this.height };
    this.backdrop = svg("svg", box);
    this.marks = svg("svg", box);
    this.labels = svg("g", {});
    const layers = [this.axes(across, up), this.backdrop, this.marks, this.labels];
    element.replaceChildren(svg("g", { transform: `translate(${this.left} 6)` }, layers));
  }

  x = (u) => Math.round(10 * u * this.width) / 10;
  y = (v) => Math.round(10 * (1 - v) * this.height) / 10;
  at = ([u, v]) => `${this.x(u)} ${this.y(v)}`;
  distance = (a, b) => Math.hypot((a[0] - b[0]) * this.width, (a[1] - b[1]) * this.height);

  axes(across, up) {
    let taken = -Infinity;
    const spaced = across.ticks.filter(([u, text]) => {
      const [x, half] = [this.x(u), 3.3 * text.length + 3];
      if (x - half < taken) return false;
      taken = x + half;
      return true;
    });
    const middle = { "text-anchor": "middle" };
    return [
      up.ticks.map(([v, text]) => [
        this.line([[0, v], [1, v]], "grid"),
        svg("text", { x: -6, y: this.y(v) + 4, "text-anchor": "end" }, typeset(text)),
      ]),
      spaced.map(([u, text]) => [
        this.line([[u, 0], [u, 1]], "grid"),
        svg("text", { x: this.x(u), y: this.height + 15, ...middle }, typeset(text)),
      ]),
      svg("text", { x: this.width / 2, y: this.height + 31, ...middle }, shortened(across.label, 40)),
      svg("text", { transform: `translate(${10 - this.left} ${this.height / 2}) rotate(-90)`, ...middle }, shortened(up.label, 28)),
    ];
  }

  line(points, look) {
    const drawn = points.filter(known);
    // Late steps crowd into the same pixels, so leave out those that would not show.
    let last = drawn[0];
    const apart = drawn.filter((point, i) => {
      const shows = i === 0 || i === drawn.length - 1 || this.distance(point, last) > 1;
      if (shows) last = point;
      return shows;
    });
    return drawn.length > 1 && svg("path", { class: look, d: "M" + apart.map(this.at).join("L") });
  }

  // Many short strokes as one element. A stroke of no length is a dot.
  strokes(pairs, look) {
    const d = pairs.filter((pair) => pair.every(known)).map(([a, b]) => `M${this.at(a)}L${this.at(b)}`);
    return svg("path", { class: look, d: d.join("") });
  }

  dots = (points, look) => this.strokes(points.map((point) => [point, point]), `dots ${look}`);
  dot = ([u, v], r, look) => within(u) && within(v) && svg("circle", { class: look, cx: this.x(u), cy: this.y(v), r });

  arrowhead([u, v], [fromU, fromV], look) {
    const angle = (Math.atan2((fromV - v) * this.height, (u - fromU) * this.width) * 180) / Math.PI;
    return svg("path", { class: look, d: "M2 0L-9 -5L-9 5z", transform: `translate(${this.at([u, v])}) rotate(${angle})` });
  }

  // Text beside a point, on the side that has more room.
  label([u, v], text, look) {
    const [x, anchor] = u > 0.6 ? [this.x(u) - 10, "end"] : [this.x(u) + 10, "start"];
    return svg("text", { class: look, x, y: clamp(this.y(v), 10, this.height - 4), "text-anchor": anchor }, text);
  }

  notice = (text) => svg("text", { class: "label", x: this.width / 2, y: 16, "text-anchor": "middle" }, text);
}

// Each chart draws its backdrop, and returns the function that draws a step on it.

export function fitChart(element, { fit }) {
  const plot = new Plot(element, fit.across, fit.up);
  const data = fit.x.map((u, i) => [u, fit.y[i]]);
  const diagonal = fit.perfect && [[0, fit.perfect[0]], [1, fit.perfect[1]]];
  show(plot.backdrop, diagonal ? plot.line(diagonal, "guide") : plot.dots(data, "cloud"));

  return ({ frame, row, hiding }) => {
    const { line, predictions, x, y, mine, theirs } = frame.fit;
    const guesses = data.map(([u], i) => [u, predictions[i]]);
    const crowd = data.length > x.length;
    const rows = x.map((u, i) => {
      const edge = mine[i] === null ? null : clamp(mine[i], 0, 1);
      return [
        plot.line([[u, y[i]], [u, edge]], classes("line error", i === row ? "chosen" : "thin")),
        plot.dot([u, y[i]], diagonal ? 3 : 4, diagonal ? "ring" : "dot"),
        theirs && plot.dot([u, theirs[i]], 7.5, "ring other"),
        i === row && plot.dot([u, mine[i]], 11, "halo predict"),
        plot.dot([u, mine[i]], diagonal ? 5 : 3.8, "dot predict"),
        edge !== mine[i] && plot.arrowhead([u, edge], [u, y[i]], "dot error"),
        svg("rect", { class: "target", x: plot.x(u) - 8, width: 16, height: plot.height, "data-row": frame.worked.rows[i] }),
      ];
    });
    show(
      plot.marks,
      crowd && plot.strokes(data.map((point, i) => [point, guesses[i]]), "line thin error crowd"),
      crowd && diagonal && plot.dots(guesses, "predict cloud"),
      line && plot.line([[0, line[0]], [1, line[1]]], "line predict"),
      rows,
    );
    // The error's label stands halfway along it; in a crowd, past its outer end.
    const ends = [y[row], clamp(mine[row] ?? y[row], 0, 1)];
    const [inner, outer] = diagonal ? ends : ends.toReversed();
    const place = [x[row], (crowd ? outer + 0.06 * Math.sign(outer - inner) : (inner + outer) / 2) - 0.02];
    show(plot.labels, !hiding && plot.label(place, `e = ${typeset(frame.worked.error.cells[row])}`, "label error"));
  };
}

export function pathChart(element, { path, labels }, pair) {
  const [i, j] = pair.map((parameter) => path.parameters.indexOf(parameter));
  const named = (k) => ({ ...path.axes[k], label: `θ ${labels[path.parameters[k]]}` });
  const plot = new Plot(element, named(i), named(j));
  const points = (trail) => trail[i].map((u, k) => [u, trail[j][k]]);
  const [trail, ahead] = [points(path.theta), points(path.next)];
  const theirs = path.otherTheta && points(path.otherTheta);
  const best = [path.best[i], path.best[j]];
  const star = "M0-9L2.4-3.2L8.6-2.8L3.8 1.2L5.3 7.3L0 4L-5.3 7.3L-3.8 1.2L-8.6-2.8L-2.4-3.2z";
  show(
    plot.backdrop,
    contours(plot, best, path.curvature[i][i], path.curvature[i][j], path.curvature[j][j]),
    plot.line(untilLost([...trail, ahead.at(-1)]), "line thin update faint"),
    theirs && plot.line(untilLost(points(path.otherPath)), "line other"),
    svg("path", { class: "star", d: star, transform: `translate(${plot.at(best)})` }),
  );

  return ({ index, hiding }) => {
    const [here, next] = [trail[index], ahead[index]];
    const past = untilLost(trail.slice(0, index + 1));
    const seen = here.every(within);
    const long = seen && known(next) && plot.distance(here, next) > 14;
    show(
      plot.marks,
      plot.line(past, "line update"),
      plot.dots(past.slice(0, 80), "update"),
      plot.dot(trail[0], 4, "ring update"),
      theirs && plot.dot(theirs[index], 7.5, "ring other"),
      long && !hiding && [plot.line([here, next], "line gradient"), plot.arrowhead(next, here, "dot gradient")],
      plot.dot(here, 11, "halo update"),
      plot.dot(here, 5, "dot update"),
    );
    show(plot.labels, !seen && plot.notice("θ has left the chart"));
  };
}

// A path that runs away would cross the chart again and again, and hide how it began.
function untilLost(points) {
  const lost = points.findIndex((point) => !point.every((u) => u !== null && Math.abs(u - 0.5) < 1));
  return lost < 0 ? points : points.slice(0, lost + 1);
}

// The cost is quadratic, so its contours are the ellipses a·u² + 2b·uv + c·v² = level.
function contours(plot, [u, v], a, b, c) {
  const spread = Math.hypot((a - c) / 2, b);
  const steep = (a + c) / 2 + spread;
  if (!(steep > 0)) return null;
  const stretch = Math.sqrt(steep / Math.max(steep - 2 * spread, steep * 1e-5));
  const angle = (Math.atan2(2 * b, a - c) * 90) / Math.PI;
  const transform = `translate(${plot.at([u, v])}) scale(${plot.width} ${-plot.height}) rotate(${angle})`;
  const radii = Array.from({ length: 13 }, (_, k) => 1.3 * ((13 - k) / 13) ** 1.7);
  return svg("g", { transform }, radii.map((r) => svg("ellipse", { class: "contour", rx: r, ry: r * stretch })));
}

export function costChart(element, { cost }) {
  const plot = new Plot(element, cost.across, cost.up);
  const curve = cost.curve.map(([u, v]) => [u, v === null ? null : Math.min(v, 1.1)]);
  show(
    plot.backdrop,
    cost.best !== null && plot.line([[0, cost.best], [1, cost.best]], "guide"),
    cost.best !== null && plot.label([0, cost.best - 16 / plot.height], typeset(cost.bestLabel), "aside"),
    plot.line(curve, "line error faint"),
    cost.other && plot.line(cost.other, "line other"),
  );

  const draw = ({ index, frame, hiding }) => {
    const [here, past] = [curve[index], curve.slice(0, index + 1)];
    show(
      plot.marks,
      plot.line([[0, 0], ...past, [here[0], 0]], "area error"),
      plot.line([[here[0], cost.best ?? 0], [here[0], 1]], "guide"),
      plot.line(past, "line error"),
    );
    const text = `J = ${typeset(frame.worked.cost)}`;
    const label = within(here[1]) ? plot.label([here[0], here[1] + 0.05], text, "label error") : plot.notice(text);
    show(plot.labels, plot.dot(here, 11, "halo error"), plot.dot(here, 5, "dot error"), !hiding && label);
  };
  draw.indexAt = (clientX) =>
    nearest(curve.slice(0, -1).map(([u]) => u), (clientX - element.getBoundingClientRect().left - plot.left) / plot.width);
  return draw;
}
