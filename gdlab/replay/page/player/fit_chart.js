// The Fit chart, in its three kinds: see fit_view.py. It draws its backdrop when it is made, and `draw` adds one step.

import { clamp, show, spaced, svg, typeset } from "./dom.js";
import { Plot, pointsOf, sideToSide } from "./plot.js";

const CLASS_SHAPES = ["circle", "triangle"];

export class FitChart {
  constructor(element, { fit }) {
    const plot = new Plot(element, fit.across, fit.up);
    this.plot = plot;
    this.fit = fit;
    this.data = pointsOf(fit.training.x, fit.training.y);
    this.hasClasses = "classes" in fit.training;
    this.hasDots = fit.kind === "predicted"; // the predictions are dots, since no one curve holds them
    show(plot.backdrop, fit.guide && plot.line(sideToSide(fit.guide), "guide"), this.rowMarks());
  }

  // The rows that stay where they are. Those held out for testing are hollow.
  rowMarks() {
    const { plot, fit } = this;
    if (this.hasClasses) return [this.byClass(fit.training, "faded"), fit.test && this.byClass(fit.test, "hollow")];
    if (this.hasDots) return null;
    return [plot.dots(this.data, "cloud"), fit.test && this.testMarks(fit.test.y)];
  }

  byClass({ x, y, classes }, look) {
    const points = pointsOf(x, y);
    return CLASS_SHAPES.map((shape, k) => {
      const ofClass = points.filter((_, i) => classes[i] === k);
      return this.plot.shapes(ofClass, shape, `class-${k} ${look}`);
    });
  }

  testMarks(heights) {
    return this.plot.shapes(pointsOf(this.fit.test.x, heights), "diamond", "test hollow");
  }

  draw(view) {
    if (this.fit.kind === "boundary") this.drawBoundary(view);
    else this.drawPredictions(view);
  }

  drawBoundary({ frame, row, hiding }) {
    const { plot } = this;
    const { x, y } = frame.fit;
    const points = pointsOf(x, y);
    const target = (point, i) => {
      const place = { cx: plot.x(point[0]), cy: plot.y(point[1]), r: 9 };
      return svg("circle", { class: "target", ...place, "data-row": frame.worked.rows[i] });
    };
    show(
      plot.marks,
      this.boundaryMarks(frame.fit),
      plot.dot(points[row], 13, "halo error"),
      this.byClass(frame.fit, ""),
      points.map((point) => plot.dot(point, 7.5, "ring open error")),
      points.map(target),
    );
    const text = `ŷ = ${typeset(frame.worked.prediction.cells[row])}`;
    show(plot.labels, !hiding && plot.label([x[row], y[row] + 0.04], text, "label predict"));
  }

  boundaryMarks({ model, otherModel }) {
    return [this.plot.outlines(model, "region"), otherModel && this.plot.outlines(otherModel, "line other")];
  }

  drawPredictions(view) {
    const { plot } = this;
    const { x } = view.frame.fit;
    const hasCrowd = this.data.length > x.length; // more rows than the table has
    show(
      plot.marks,
      this.modelMarks(view.frame.fit, hasCrowd),
      x.map((_, i) => this.tableRow(view, i)),
      this.hasClasses && this.byClass(view.frame.fit, ""),
    );
    show(plot.labels, !view.hiding && this.errorLabel(view, hasCrowd));
  }

  modelMarks({ model, otherModel, predictions, tested }, hasCrowd) {
    return [
      hasCrowd && this.crowd(predictions),
      tested && this.testMarks(tested),
      otherModel && this.plot.line(sideToSide(otherModel), "line other"),
      model && this.plot.line(sideToSide(model), "line predict"),
    ];
  }

  crowd(predictions) {
    const predicted = pointsOf(this.fit.training.x, predictions);
    const errors = this.data.map((point, i) => [point, predicted[i]]);
    return [
      this.plot.strokes(errors, "line thin error crowd"),
      this.hasDots && this.plot.dots(predicted, "predict cloud"),
    ];
  }

  // One row of the table: its y, its prediction, and the error between them.
  tableRow({ frame, row }, i) {
    const { plot, hasDots } = this;
    const { x, y, mine, theirs } = frame.fit;
    const u = x[i];
    const actual = [u, y[i]];
    const predicted = [u, mine[i]];
    const errorEnd = mine[i] === null ? null : clamp(mine[i], 0, 1);
    const isChosen = i === row;
    const target = { x: plot.x(u) - 8, width: 16, height: plot.height };
    return [
      plot.line([actual, [u, errorEnd]], spaced("line error", isChosen ? "chosen" : "thin")),
      !this.hasClasses && (hasDots ? plot.dot(actual, 3, "ring") : plot.dot(actual, 4, "dot")),
      theirs && plot.dot([u, theirs[i]], 7.5, "ring other"),
      isChosen && plot.dot(predicted, 11, "halo predict"),
      plot.dot(predicted, hasDots ? 5 : 3.8, "dot predict"),
      errorEnd !== mine[i] && plot.arrowhead([u, errorEnd], actual, "dot error"),
      svg("rect", { class: "target", ...target, "data-row": frame.worked.rows[i] }),
    ];
  }

  // The label stands halfway along the error. In a crowd round a line, it stands past the error's outer end.
  errorLabel({ frame, row }, hasCrowd) {
    const { x, y, mine } = frame.fit;
    const actual = y[row];
    const predicted = clamp(mine[row] ?? actual, 0, 1);
    let v = (actual + predicted) / 2;
    if (hasCrowd && !this.hasClasses) {
      const inner = this.hasDots ? actual : predicted;
      const outer = this.hasDots ? predicted : actual;
      v = outer + 0.06 * Math.sign(outer - inner);
    }
    const text = `e = ${typeset(frame.worked.error.cells[row])}`;
    return this.plot.label([x[row], v - 0.02], text, "label error");
  }
}
