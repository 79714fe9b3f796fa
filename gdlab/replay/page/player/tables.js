// Fits the two tables of a step into the window.
//
// Each column is as wide as its longest number in the whole run. So whether a set of columns fits does not
// depend on the step: nothing is cut off, and nothing moves or vanishes during play.

import { totalText } from "./cells.js";
import { show, typeset } from "./dom.js";
import { parameterLayouts, parameterTable } from "./parameter_table.js";
import { rowLayouts, rowTable } from "./row_table.js";

export class Tables {
  constructor(rowElement, parameterElement, run) {
    this.rowElement = rowElement;
    this.parameterElement = parameterElement;
    this.widest = widestTexts(run);
    this.forgetLayouts();
  }

  // What fitted at one size of the window may not fit at another.
  forgetLayouts() {
    this.layouts = new Map();
  }

  draw(stepView) {
    const view = { ...stepView, widest: this.widest };
    // The row table gets the room that the parameters leave, so it comes second.
    this.drawToFit(this.parameterElement, view, parameterTable, parameterLayouts);
    this.drawToFit(this.rowElement, view, rowTable, rowLayouts);
    if (view.parameter !== this.scrolledTo) this.scrollToParameter(view.parameter);
  }

  // Draw the first layout that fits, or else the last.
  drawToFit(element, view, makeTable, layoutsToTry) {
    const key = [element.id, view.phase, view.parameter].join();
    if (this.layouts.has(key)) {
      show(element, makeTable(view, this.layouts.get(key)));
      return;
    }
    for (const layout of layoutsToTry(view)) {
      this.layouts.set(key, layout);
      show(element, makeTable(view, layout));
      const fits = element.offsetWidth <= element.parentElement.clientWidth + 1;
      if (fits) break;
    }
  }

  // Scroll as little as it takes to show the parameter's row, below the headings.
  scrollToParameter(parameter) {
    const table = this.parameterElement;
    const box = table.parentElement;
    const row = table.tBodies[0].rows[parameter];
    const least = row.offsetTop + row.offsetHeight - box.clientHeight;
    const most = row.offsetTop - table.tHead.offsetHeight;
    box.scrollTop = Math.min(most, Math.max(least, box.scrollTop));
    this.scrolledTo = parameter;
  }
}

// The longest text of each column, over all the steps.
function widestTexts(run) {
  const widest = {};
  const measure = (column, texts) => {
    for (const text of texts.map(typeset)) {
      const longestSoFar = widest[column] ?? "";
      if (text.length > longestSoFar.length) widest[column] = text;
    }
  };
  for (const frame of run.frames) measureFrame(frame, measure);
  measure("class", run.classes ?? []);
  for (const texts of Object.values(run.raw)) {
    texts.forEach((text, j) => measure(`raw ${j}`, [text]));
  }
  return widest;
}

function measureFrame({ worked, other }, measure) {
  measure("row", worked.rows.map(String));
  measure("prediction", worked.prediction.cells);
  measure("y", worked.y);
  measure("error", cellsAndSums(worked.error));
  measure("loss", cellsAndSums(worked.loss));
  measure("z", worked.z?.cells ?? []);
  worked.parameters.forEach(({ theta, gradient, update, memory = [] }, j) => {
    measure(`x ${j}`, worked.x[j]);
    measure(`products ${j}`, cellsAndSums(worked.products[j]));
    measure("theta", [theta]);
    measure("gradient", [gradient.at(-1)]);
    memory.forEach((line, place) => measure(`memory ${place}`, [line.at(-1)]));
    measure("next_theta", [update.at(-1)]);
  });
  for (const [quantity, values] of Object.entries(other)) {
    measure(`other ${quantity}`, values.theirs);
    measure(`difference ${quantity}`, values.difference);
  }
}

function cellsAndSums(column) {
  return [...column.cells, column.rest ?? "", totalText(column)];
}
