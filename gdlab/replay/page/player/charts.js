// The Path and Cost charts. Each draws its backdrop when it is made, and `draw` puts one step on it.
//
// Python sends every position, in the units of plot.js.

import { nearest, show, spaced, svg, typeset } from "./dom.js";
import { Plot, isKnown, isOnChart, pointsOf, sideToSide } from "./plot.js";

const STAR = "M0-9L2.4-3.2L8.6-2.8L3.8 1.2L5.3 7.3L0 4L-5.3 7.3L-3.8 1.2L-8.6-2.8L-2.4-3.2z";
const MOST_PATH_DOTS = 80;
const SHORTEST_ARROW = 14; // pixels

export class PathChart {
  // `across` and `up` are the two parameters to cross. `names` has a label for every parameter's axis.
  constructor(element, path, names, across, up) {
    const i = path.parameters.indexOf(across);
    const j = path.parameters.indexOf(up);
    const acrossAxis = { ...path.axes[i], label: names[across] };
    const upAxis = { ...path.axes[j], label: names[up] };
    const plot = new Plot(element, acrossAxis, upAxis);
    const crossed = (trail) => trail && pointsOf(trail[i], trail[j]);
    this.plot = plot;
    this.thetas = crossed(path.theta);
    this.nextThetas = crossed(path.next);
    this.otherThetas = crossed(path.otherTheta);

    const centre = [path.centre[i], path.centre[j]];
    const wholePath = [...this.thetas, this.nextThetas.at(-1)];
    const otherPath = crossed(path.otherPath);
    show(
      plot.backdrop,
      contourLines(plot, centre, path.contours, across, up),
      plot.line(untilLost(wholePath), "line thin update faint"),
      otherPath && plot.line(untilLost(otherPath), "line other"),
      path.centreIsBest && svg("path", { class: "star", d: STAR, transform: `translate(${plot.at(centre)})` }),
    );
  }

  draw({ index, hiding }) {
    const { plot } = this;
    const here = this.thetas[index];
    const past = untilLost(this.thetas.slice(0, index + 1));
    const isInSight = here.every(isOnChart);
    show(
      plot.marks,
      plot.line(past, "line update"),
      plot.dots(past.slice(0, MOST_PATH_DOTS), "update"),
      plot.dot(this.thetas[0], 4, "ring update"),
      this.otherThetas && plot.dot(this.otherThetas[index], 7.5, "ring other"),
      isInSight && !hiding && this.arrow(here, this.nextThetas[index]),
      plot.dot(here, 11, "halo update"),
      plot.dot(here, 5, "dot update"),
    );
    show(plot.labels, !isInSight && plot.notice("θ has left the chart"));
  }

  arrow(here, next) {
    const { plot } = this;
    if (!isKnown(next) || plot.pixelsBetween(here, next) <= SHORTEST_ARROW) return null;
    return [plot.line([here, next], "line gradient"), plot.arrowhead(next, here, "dot gradient")];
  }
}

// A path up to its first point far off the chart. The rest would cross the chart again and again, and hide how it began.
function untilLost(points) {
  const isLost = (u) => u === null || Math.abs(u - 0.5) >= 1;
  const lost = points.findIndex((point) => point.some(isLost));
  if (lost < 0) return points;
  return points.slice(0, lost + 1);
}

// Python found how far each contour lies along rays from the centre, in the valley's own axes: see contours.py.
function contourLines(plot, centre, contours, across, up) {
  const key = [Math.min(across, up), Math.max(across, up)].join(",");
  if (!(key in contours)) return null;
  const { degrees, stretch, distances } = contours[key];
  const transform = spaced(
    `translate(${plot.at(centre)})`,
    `scale(${plot.width} ${-plot.height})`,
    across > up && "matrix(0 1 1 0 0 0)", // swaps the axes
    `rotate(${degrees})`,
    `scale(1 ${stretch})`,
  );
  const loops = distances.map((onRays) => smoothLoop(rayEnds(onRays)));
  const paths = loops.map((d) => svg("path", { class: "contour", d }));
  return svg("g", { transform }, paths);
}

// The points at these distances, along rays that are spread evenly round a circle.
function rayEnds(distances) {
  return distances.map((distance, ray) => {
    const angle = (2 * Math.PI * ray) / distances.length;
    return [distance * Math.cos(angle), distance * Math.sin(angle)];
  });
}

// A closed curve through the points. It passes each in the direction from the one before to the one after.
function smoothLoop(points) {
  const point = (i) => points.at(i % points.length);
  // A handle of a Bézier curve: `length` away from point i, in the curve's direction there.
  const handle = (i, length) => {
    const [x, y] = point(i);
    const [dx, dy] = vectorBetween(point(i - 1), point(i + 1));
    const share = length / (Math.hypot(dx, dy) || 1);
    return [x + share * dx, y + share * dy];
  };
  let d = `M${point(0)}`;
  for (const i of points.keys()) {
    const length = Math.hypot(...vectorBetween(point(i), point(i + 1))) / 3;
    d += `C${handle(i, length)} ${handle(i + 1, -length)} ${point(i + 1)}`;
  }
  return d + "z";
}

function vectorBetween(from, to) {
  return [to[0] - from[0], to[1] - from[1]];
}

export class CostChart {
  constructor(element, { cost }) {
    const plot = new Plot(element, cost.across, cost.up);
    this.element = element;
    this.plot = plot;
    this.best = cost.best;
    this.test = cost.test;
    this.curve = cost.curve.map(([u, v]) => [u, v === null ? null : Math.min(v, 1.1)]);
    show(
      plot.backdrop,
      cost.best !== null && this.bestLine(cost.bestLabel),
      plot.line(this.curve, "line error faint"),
      cost.test && plot.line(cost.test, "line test faint"),
      cost.other && plot.line(cost.other, "line other"),
    );
  }

  bestLine(text) {
    const { plot, best } = this;
    const below = [0, best - 16 / plot.height];
    return [plot.line(sideToSide([best, best]), "guide"), plot.label(below, typeset(text), "aside")];
  }

  draw({ index, worked, hiding }) {
    const { plot } = this;
    const here = this.curve[index];
    const [u, v] = here;
    const past = this.curve.slice(0, index + 1);
    const floor = this.best ?? 0;
    show(
      plot.marks,
      plot.line([[0, 0], ...past, [u, 0]], "area error"),
      plot.line([[u, floor], [u, 1]], "guide"),
      plot.line(past, "line error"),
      this.test && plot.line(this.test.slice(0, index + 1), "line test"),
      this.test && plot.shapes([this.test[index]], "diamond", "test hollow"),
    );
    const text = `J = ${typeset(worked.cost)}`;
    const label = isOnChart(v) ? plot.label([u, v + 0.05], text, "label error") : plot.notice(text);
    show(plot.labels, plot.dot(here, 11, "halo error"), plot.dot(here, 5, "dot error"), !hiding && label);
  }

  // The frame nearest to the pointer.
  indexAt(clientX) {
    const left = this.element.getBoundingClientRect().left + this.plot.left;
    const pointer = (clientX - left) / this.plot.width;
    const framePoints = this.curve.slice(0, -1); // the last point comes after the last step
    return nearest(framePoints.map(([u]) => u), pointer);
  }
}
