// The three charts. The player's code draws them, and handles lie on top.

import { Handle } from "./handles.js";
import { CostChart, PathChart } from "./player/charts.js";
import { html, nearest, show, svg, typeset } from "./player/dom.js";
import { FitChart } from "./player/fit_chart.js";
import { pointsOf, sideToSide } from "./player/plot.js";

const FEW_POINTS = 12; // each of so few has a handle. More would leave a finger no room to scroll
const NEAR = 22; // pixels

class Panel {
  constructor(session, description) {
    this.session = session;
    this.title = html("h2", {});
    this.keys = html("p", { class: "keys" });
    this.svg = svg("svg", { role: "img", "aria-label": description });
    this.area = html("div", { class: "plot" }, this.svg);
    this.element = html("figure", {}, this.title, this.area, this.keys);
    // A mouse may press and drag at once. A finger must tap, since its drag scrolls.
    this.area.addEventListener("pointerdown", (event) => {
      this.pointerType = event.pointerType;
      if (event.pointerType === "mouse" && event.button === 0) this.press(this.pointOf(event))?.grab(event);
    });
    this.svg.addEventListener("click", (event) => {
      if (this.pointerType !== "mouse") this.press(this.pointOf(event))?.letGo();
    });
  }

  // Returns the handle that a press at this point takes hold of, if any.
  press() {}

  pointOf({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    return this.plot.pointAt([clientX - left, clientY - top]);
  }

  showCaption(title, keys) {
    show(this.title, title);
    show(this.keys, keys.map(([look, text]) => html("span", { class: `key ${look}` }, text)));
  }

  // An answer from Python is behind the user's hand while a change is still to be sent.
  follow(handle, point) {
    const isAhead = handle.grip || !this.session.hasCaughtUp;
    handle.place(isAhead && handle.wasPlaced ? handle.point : point);
    handle.wasPlaced = true;
  }
}

function removeAll(handles) {
  for (const handle of handles.splice(0)) handle.element.remove();
}

class FitPanel extends Panel {
  lineHandles = [];
  pointHandles = [];
  chosen = 0; // of many points, the one that has the handle

  constructor(session) {
    super(session, "The model beside the data, joined to it by its errors");
  }

  draw(fit, { isByHand, isStartInHand }) {
    const chart = new FitChart(this.svg, { fit });
    const { plot } = chart;
    this.plot = plot;
    this.points = pointsOf(fit.training.x, fit.training.y);
    this.element.classList.toggle("few", this.points.length <= FEW_POINTS);
    this.showCaption(isByHand ? "" : "Fit", fit.keys);

    const hasStartLine = fit.start && !isByHand;
    const predictions = hasStartLine && isStartInHand ? fit.start.predictions : fit.end.predictions;
    show(
      plot.marks,
      hasStartLine && plot.line(sideToSide(fit.start.model), "line thin update"),
      fit.kind === "boundary" ? chart.boundaryMarks(fit.end) : chart.modelMarks({ ...fit.end, predictions }, true),
    );
    this.placeLineHandles(fit.handles, isByHand);
    this.placePointHandles(fit);
  }

  placeLineHandles(points, isByHand) {
    const handles = this.lineHandles;
    if (!points || isByHand !== this.isByHand) removeAll(handles);
    this.isByHand = isByHand;
    if (points && !handles.length) {
      const look = `start ${isByHand ? "predict" : "update"}`;
      const onMove = () => this.session.drag("place-line", handles.map(({ point }) => point[1] ?? 0.5));
      for (const side of ["Left", "Right"]) {
        handles.push(new Handle(this, { look, label: `${side} end of the line`, ways: [false, true], onMove }));
      }
    }
    handles.forEach((handle, i) => this.follow(handle, points[i]));
  }

  placePointHandles(fit) {
    const handles = this.pointHandles;
    const hasFew = this.points.length <= FEW_POINTS;
    const movesUp = !(fit.kind === "curve" && fit.training.classes); // a row keeps its class
    const count = fit.hasMovablePoints ? (hasFew ? this.points.length : 1) : 0;
    if (count !== handles.length || handles[0]?.ways[1] !== movesUp) removeAll(handles);
    if (this.chosen >= this.points.length) this.chosen = 0;
    while (handles.length < count) handles.push(this.pointHandle(hasFew ? handles.length : null, movesUp));
    handles.forEach((handle, i) => this.follow(handle, this.points[hasFew ? i : this.chosen]));
  }

  // The handle of one point; or with a `place` of null, of whichever point is chosen.
  pointHandle(place, movesUp) {
    const label = place === null ? "A data point. Page Up and Page Down choose another" : `Data point ${place + 1}`;
    const onMove = (point) => {
      const i = place ?? this.chosen;
      this.session.drag("place-point", [i, ...point], `point ${i}`);
    };
    const handle = new Handle(this, { look: "point", label, ways: [true, movesUp], onMove });
    if (place === null) handle.element.addEventListener("keydown", (event) => this.chooseByKey(event));
    return handle;
  }

  // Points are gone through from left to right.
  chooseByKey(event) {
    const direction = { PageUp: -1, PageDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const order = [...this.points.keys()].sort((i, j) => this.points[i][0] - this.points[j][0]);
    this.choose(order.at((order.indexOf(this.chosen) + direction) % order.length));
  }

  choose(i) {
    const [handle] = this.pointHandles;
    this.chosen = i;
    handle.place(this.points[i]);
    return handle;
  }

  press(pointer) {
    if (this.pointHandles.length !== 1) return null;
    const distances = this.points.map((point) => this.plot.pixelsBetween(point, pointer));
    const i = nearest(distances, 0);
    return distances[i] <= NEAR ? this.choose(i) : null;
  }
}

class PathPanel extends Panel {
  handles = [];

  constructor(session) {
    super(session, "Contours of the cost, and where the model lies on them");
  }

  draw(path, { isByHand }) {
    const chart = new PathChart(this.svg, path, path.names, ...path.pair);
    this.plot = chart.plot;
    this.showCaption(isByHand ? "" : "Path", path.keys);
    if (!isByHand) chart.draw({ index: chart.thetas.length - 1, hiding: true });

    this.area.classList.toggle("pressable", path.hasMovableStart);
    if (!path.hasMovableStart || isByHand !== this.isByHand) removeAll(this.handles);
    this.isByHand = isByHand;
    if (!path.hasMovableStart) return;
    if (!this.handles.length) {
      const look = `start ${isByHand ? "predict" : "update"}`;
      const label = isByHand ? "Your line on the contours" : "The start, on the contours";
      this.handles.push(new Handle(this, { look, label, onMove: (point) => this.session.drag("place-start", point) }));
    }
    this.follow(this.handles[0], chart.thetas[0]);
  }

  press(pointer) {
    const [handle] = this.handles;
    handle?.moveTo(pointer);
    return handle;
  }
}

class CostPanel extends Panel {
  constructor(session) {
    super(session, "The cost at each step");
  }

  draw(cost) {
    const chart = new CostChart(this.svg, { cost });
    this.plot = chart.plot;
    this.showCaption("Cost", cost.keys.map(([look, text]) => [look, typeset(text)]));
    chart.draw({ index: cost.curve.length - 1, worked: { cost: "" }, hiding: true });
  }
}

export const PANELS = { fit: FitPanel, path: PathPanel, cost: CostPanel };
