// The two tables of a step: row by row, and parameter by parameter.
//
// Each column is as wide as its longest number in the whole run. So whether a set of columns fits does not
// depend on the step: nothing is cut off, and nothing moves or vanishes during play.

import { breakable, classes, html, show, symbols, typeset } from "./dom.js";
import { RESULTS } from "./worked.js";

const MOST_FEATURES = 4;

// For each phase, the kinds of column to show, from the fullest set to the barest.
const ROW_COLUMNS = {
  predict: ["raw x prediction y error square", "raw x prediction y error", "raw x prediction", "x prediction", "prediction"],
  error: ["raw x prediction y error square", "x prediction y error square", "prediction y error square", "prediction y error", "error"],
  gradient: ["x prediction y error square products", "x prediction y error products", "x error products", "error products"],
};
ROW_COLUMNS.update = ROW_COLUMNS.gradient;
const PARAMETER_COLUMNS = {
  alone: ["theta gradient next_theta"],
  gradient: ["theta gradient", "gradient"],
  update: ["theta next_theta", "next_theta"],
};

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
  drawToFit(element, view, table, layouts) {
    const key = [element.id, view.phase, view.parameter].join();
    if (this.layouts.has(key)) return show(element, table(view, this.layouts.get(key)));
    for (const layout of layouts(view)) {
      this.layouts.set(key, layout);
      show(element, table(view, layout));
      if (element.offsetWidth <= element.parentElement.clientWidth + 1) break;
    }
  }

  scrollToParameter(parameter) {
    const table = this.parameterElement;
    const box = table.parentElement;
    const { offsetTop, offsetHeight } = table.tBodies[0].rows[parameter];
    box.scrollTop = Math.max(box.scrollTop, offsetTop + offsetHeight - box.clientHeight);
    box.scrollTop = Math.min(box.scrollTop, offsetTop - table.tHead.offsetHeight);
    this.scrolledTo = parameter;
  }
}

// The longest text of each column, over all the steps.
function widestTexts(run) {
  const widest = {};
  const lengths = {};
  const note = (column, texts) => {
    for (const text of texts) {
      if (text.length <= (lengths[column] ?? 0)) continue;
      widest[column] = text;
      lengths[column] = text.length;
    }
  };
  const withSums = (column) => [...column.cells, column.rest ?? "", totalText(column)].map(typeset);
  for (const { worked, beside } of run.frames) {
    note("row", worked.rows.map(String));
    note("prediction", worked.prediction.cells.map(typeset));
    note("y", worked.y.map(typeset));
    note("error", withSums(worked.error));
    note("square", withSums(worked.square));
    worked.parameters.forEach(({ theta, gradient, update }, j) => {
      note(`x ${j}`, worked.x[j].map(typeset));
      note(`products ${j}`, withSums(worked.products[j]));
      note("theta", [typeset(theta)]);
      note("gradient", [typeset(gradient[2])]);
      note("next_theta", [typeset(update[2])]);
    });
    for (const [quantity, { theirs, difference }] of Object.entries(beside)) {
      note(`other ${quantity}`, theirs.map(typeset));
      note(`difference ${quantity}`, difference.map(typeset));
    }
  }
  for (const texts of Object.values(run.raw)) texts.forEach((text, j) => note(`raw ${j}`, [typeset(text)]));
  return widest;
}

const totalText = ({ total, total_sign }) => (total_sign === "=" ? total : `${total_sign} ${total}`);

// One number in a table. Selecting it moves the cursor to the phase, row and parameter that make it.
function cell(view, text, { phase, row, parameter, hue = phase, quantity, input, result, wrong, given }) {
  const order = view.run.phases.indexOf(phase) - view.run.phases.indexOf(view.phase);
  const secret = view.hiding && !given && (order > 0 || (order === 0 && !input));
  const look = classes(
    hue,
    !given && (order > 0 ? "later" : order === 0 && "now"),
    input && "input",
    result && "result",
    wrong && "wrong",
    view.worked.derived.includes(quantity) && "derived",
  );
  const place = { "data-phase": phase, "data-row": row, "data-parameter": parameter, "data-quantity": quantity };
  return html("td", { class: look, ...place }, secret ? (result ? "?" : "·") : typeset(text));
}

// The style sheet makes room for `data-widest`, without showing it.
const heading = (view, column, label, title, look) =>
  html("th", { scope: "col", title, class: look, "data-widest": view.widest[column] }, label);
const tableRow = (look, label, cells, title) =>
  html("tr", { class: look }, html("th", { scope: "row", title }, label), cells);

// Whether the table that has these phases' results also shows the other run's.
const isCompared = (view, phases) => phases.includes(view.phase) && `other ${RESULTS[view.phase]}` in view.widest;

// The other run's column, and the difference, for the quantity in hand.
function comparedColumns(view, phases) {
  if (!isCompared(view, phases)) return [];
  const quantity = RESULTS[view.phase];
  const other = view.frame.beside[quantity];
  const label = { predict: symbols("ŷ"), error: symbols("e"), gradient: symbols("g"), update: ["next ", symbols("θ")] };
  const cellOf = (field) => (i) => {
    if (!other || view.hiding) return html("td", { class: "other" }, other && "·");
    return html("td", { class: classes("other", other.difference[i] === "0" && "agrees") }, typeset(other[field][i]));
  };
  return [
    {
      head: heading(view, `other ${quantity}`, ["other ", label[view.phase]], view.run.comparison.name, "other"),
      cell: cellOf("theirs"),
    },
    {
      head: heading(view, `difference ${quantity}`, "difference", "This run minus the other", "other"),
      cell: cellOf("difference"),
    },
  ];
}

// The row table

// More features come before more kinds of column, down to the second fullest set.
function* rowLayouts(view) {
  const sets = ROW_COLUMNS[view.phase].map((kinds) => kinds.split(" "));
  const featureCount = view.run.parameters.length - Number(view.run.bias);
  for (let count = Math.min(featureCount, MOST_FEATURES); count > 1; count--) {
    for (const kinds of sets.slice(0, 2)) yield { kinds, features: featuresToShow(view, count) };
  }
  for (const kinds of sets) yield { kinds, features: featuresToShow(view, 1) };
}

// The chosen feature and the weightiest others, in the data's order.
function featuresToShow({ run, parameter }, count) {
  const wanted = new Set([parameter, ...run.model.coefficients.map((coefficient) => coefficient.parameter)]);
  if (run.bias) wanted.delete(0);
  return [...wanted].slice(0, count).sort((a, b) => a - b);
}

// Each column has a heading and a cell for row i. One that is added up also has a cell for its sums.
function rowColumns(view, { kinds, features }) {
  const { run, worked, phase, row, parameter } = view;
  const summing = (j) => phase === "gradient" && parameter === j;
  const errorsSummed = run.bias && summing(0);
  const here = (i, name) => i === row && phase === name;
  const at = (i, name, more) => ({ phase: name, row: worked.rows[i], ...more });
  const made = (i, name, quantity, input) =>
    at(i, name, { quantity, input, result: here(i, name), wrong: worked[quantity].signs[i] === "≠" });
  const featureHeading = (kind, j, caption) =>
    heading(view, `${kind} ${j}`, [run.labels[j], caption && html("small", {}, caption)], run.parameters[j]);

  const raw = (j) => ({
    head: featureHeading("raw", j, "raw"),
    cell: (i) => cell(view, run.raw[worked.rows[i]][j], at(i, "predict", { hue: "raw", given: true, parameter: j })),
  });
  const x = (j) => ({
    head: featureHeading("x", j, run.scaled && "scaled"),
    cell: (i) => {
      const input = here(i, "predict") || (i === row && summing(j));
      return cell(view, worked.x[j][i], at(i, "predict", { hue: "", given: true, parameter: j, input }));
    },
  });
  const prediction = {
    head: heading(view, "prediction", symbols("ŷ"), "prediction"),
    cell: (i) => cell(view, worked.prediction.cells[i], made(i, "predict", "prediction", here(i, "error"))),
  };
  const y = {
    head: heading(view, "y", symbols("y"), "actual"),
    cell: (i) => cell(view, worked.y[i], at(i, "error", { hue: "", given: true, input: here(i, "error") })),
  };
  const errorSum = run.bias ? { phase: "gradient", hue: "error", parameter: 0, input: errorsSummed } : { phase: "error" };
  const error = {
    head: heading(view, "error", symbols("e"), "error"),
    cell: (i) => cell(view, worked.error.cells[i], made(i, "error", "error", errorsSummed || here(i, "gradient"))),
    sum: (textOf) => cell(view, textOf(worked.error), errorSum),
  };
  const square = {
    head: heading(view, "square", symbols("e²"), "squared error"),
    cell: (i) => cell(view, worked.square.cells[i], at(i, "error")),
    sum: (textOf) => cell(view, textOf(worked.square), { phase: "error" }),
  };
  const products = (j) => ({
    head: heading(view, `products ${j}`, [symbols("e·"), run.labels[j]], `error times ${run.parameters[j]}`),
    cell: (i) => cell(view, worked.products[j].cells[i], at(i, "gradient", { parameter: j, input: summing(j) })),
    sum: (textOf) => cell(view, textOf(worked.products[j]), { phase: "gradient", parameter: j, input: summing(j) }),
  });

  const has = (kind) => kinds.includes(kind);
  const columns = [
    features.map((j) => [has("raw") && run.scaled && raw(j), has("x") && x(j)]),
    has("prediction") && prediction,
    has("y") && y,
    has("error") && error,
    has("square") && square,
    has("products") && features.map(products),
    comparedColumns(view, ["predict", "error"]),
  ];
  return columns.flat(2).filter(Boolean);
}

function rowTable(view, layout) {
  const { worked, row } = view;
  const columns = rowColumns(view, layout);
  const rows = worked.rows.map((number, i) =>
    tableRow(classes(i === row && "chosen"), String(number), columns.map((column) => column.cell(i))),
  );
  const sums = (textOf) => columns.map((column) => column.sum?.(textOf) ?? html("td", {}));
  const rest = worked.other_rows && tableRow("rest", "rest", sums((column) => column.rest), worked.other_rows);
  const hasSums = columns.some((column) => column.sum);
  return [
    html("thead", {}, html("tr", {}, heading(view, "row", "row"), columns.map((column) => column.head))),
    html("tbody", {}, rows, hasSums && rest),
    html("tfoot", {}, hasSums && tableRow("", "Σ", sums(totalText), "sum")),
  ];
}

// The parameter table

function parameterLayouts(view) {
  const sets = PARAMETER_COLUMNS[isCompared(view, ["gradient", "update"]) ? view.phase : "alone"];
  return sets.map((kinds) => kinds.split(" "));
}

function parameterColumns(view, kinds) {
  const { worked, phase, parameter } = view;
  const here = (j, name) => j === parameter && phase === name;
  const made = (j, name, sign) => ({ phase: name, parameter: j, quantity: RESULTS[name], result: here(j, name), wrong: sign === "≠" });
  const columns = {
    theta: {
      head: heading(view, "theta", symbols("θ"), "theta before this update"),
      cell: (j) => {
        const input = phase === "predict" || here(j, "update");
        return cell(view, worked.parameters[j].theta, { phase: "update", parameter: j, given: true, quantity: "theta", input });
      },
    },
    gradient: {
      head: heading(view, "gradient", symbols("g"), "gradient"),
      cell: (j) => {
        const [, sign, result] = worked.parameters[j].gradient;
        return cell(view, result, { ...made(j, "gradient", sign), input: here(j, "update") });
      },
    },
    next_theta: {
      head: heading(view, "next_theta", ["next ", symbols("θ")], "theta after this update"),
      cell: (j) => {
        const { move, update } = worked.parameters[j];
        return cell(view, update[2], made(j, "update", move?.[1]));
      },
    },
  };
  return [...kinds.map((kind) => columns[kind]), ...comparedColumns(view, ["gradient", "update"])];
}

function parameterTable(view, kinds) {
  const columns = parameterColumns(view, kinds);
  const rows = view.run.parameters.map((name, j) => {
    const label = html("th", { scope: "row", class: "name" }, breakable(name));
    return html("tr", { class: classes(j === view.parameter && "chosen") }, label, columns.map((column) => column.cell(j)));
  });
  const head = html("tr", {}, html("th", { scope: "col" }, "parameter"), columns.map((column) => column.head));
  return [html("thead", {}, head), html("tbody", {}, rows)];
}
