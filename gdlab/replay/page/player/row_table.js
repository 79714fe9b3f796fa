// The table with a row for each example: x, ŷ, y, e, its loss and e·x. A logistic run adds z and the class.

import { columnHeading, comparedColumns, numberCell, totalText } from "./cells.js";
import { html, present, spaced, symbols } from "./dom.js";

const MOST_FEATURES = 4;

// For each phase, the kinds of column to show, from the fullest set to the barest.
const ROW_COLUMNS = {
  predict: [
    "raw x z prediction class y error loss",
    "raw x z prediction class y error",
    "raw x z prediction class",
    "raw x z prediction",
    "x z prediction",
    "prediction",
  ],
  error: [
    "raw x z prediction class y error loss",
    "x z prediction class y error loss",
    "prediction class y error loss",
    "prediction y error loss",
    "prediction y error",
    "error",
  ],
  gradient: [
    "x prediction y error loss products",
    "x prediction y error products",
    "x error products",
    "error products",
  ],
};
ROW_COLUMNS.update = ROW_COLUMNS.gradient;

// The layouts to try, best first. More features come before more kinds of column, down to the second fullest set.
export function* rowLayouts(view) {
  const sets = ROW_COLUMNS[view.phase].map((kinds) => kinds.split(" "));
  const features = featuresByInterest(view);
  const first = (count) => features.slice(0, count).sort((a, b) => a - b);
  const most = Math.min(features.length, MOST_FEATURES);
  for (let count = most; count > 1; count--) {
    for (const kinds of sets.slice(0, 2)) yield { kinds, features: first(count) };
  }
  for (const kinds of sets) yield { kinds, features: first(1) };
}

// The chosen feature, and then the others from the weightiest down.
function featuresByInterest({ run, parameter }) {
  const byWeight = run.model.coefficients.map((coefficient) => coefficient.parameter);
  const features = new Set([parameter, ...byWeight]);
  if (run.bias) features.delete(0);
  return [...features];
}

export function rowTable(view, layout) {
  const { worked } = view;
  const columns = rowColumns(view, layout);
  const heads = columns.map((column) => column.head);
  const rows = worked.rows.map((number, i) => {
    const cells = columns.map((column) => column.cell(i));
    const look = spaced(i === view.row && "chosen");
    return labelledRow(look, String(number), cells);
  });

  const footer = [];
  if (columns.some((column) => column.sum)) {
    if (worked.other_rows) {
      const subtotals = sumCells(columns, (column) => column.rest);
      rows.push(labelledRow("rest", "rest", subtotals, worked.other_rows));
    }
    footer.push(labelledRow("", "Σ", sumCells(columns, totalText), "sum"));
  }
  const head = html("tr", {}, columnHeading(view, "row", "row"), heads);
  return [html("thead", {}, head), html("tbody", {}, rows), html("tfoot", {}, footer)];
}

function labelledRow(look, label, cells, title) {
  const heading = html("th", { scope: "row", title }, label);
  return html("tr", { class: look }, heading, cells);
}

// A column that is added up also has `sum`, which gives the cell for its subtotal or its total.
function sumCells(columns, textOf) {
  return columns.map((column) => (column.sum ? column.sum(textOf) : html("td", {})));
}

function rowColumns(view, { kinds, features }) {
  const has = (kind) => kinds.includes(kind);
  const hasRaw = has("raw") && view.run.scaled;
  return present([
    features.map((j) => [hasRaw && rawColumn(view, j), has("x") && xColumn(view, j)]),
    has("z") && view.worked.z && scoreColumn(view),
    has("prediction") && predictionColumn(view),
    has("class") && view.run.classesAreNamed && classColumn(view),
    has("y") && yColumn(view),
    has("error") && errorColumn(view),
    has("loss") && lossColumn(view),
    has("products") && features.map((j) => productColumn(view, j)),
    comparedColumns(view, ["predict", "error"]),
  ]);
}

function isAtRow(view, i, phase) {
  return i === view.row && view.phase === phase;
}

// Whether the cursor is on the sum that gives parameter j's gradient.
function isSumming(view, j) {
  return view.phase === "gradient" && view.parameter === j;
}

// Cell i of a column of texts.
function rowCell(view, texts, i, about) {
  return numberCell(view, texts[i], { row: view.worked.rows[i], ...about });
}

// Cell i of the prediction or the error, each the result of its own phase.
function rowResultCell(view, quantity, phase, i, isInput) {
  const { cells, signs } = view.worked[quantity];
  const isResult = isAtRow(view, i, phase);
  const isWrong = signs[i] === "≠";
  return rowCell(view, cells, i, { phase, quantity, isInput, isResult, isWrong });
}

function featureHeading(view, kind, j, caption) {
  const { columnLabels, columns } = view.run;
  const label = [columnLabels[j], caption && html("small", {}, caption)];
  return columnHeading(view, `${kind} ${j}`, label, columns[j]);
}

function rawColumn(view, j) {
  const texts = view.worked.rows.map((row) => view.run.raw[row][j]);
  const about = { phase: "predict", hue: "raw", parameter: j, isGiven: true };
  return {
    head: featureHeading(view, "raw", j, "raw"),
    cell: (i) => rowCell(view, texts, i, about),
  };
}

function xColumn(view, j) {
  const about = { phase: "predict", hue: "", parameter: j, isGiven: true };
  const isUsed = view.phase === "predict" || isSumming(view, j);
  return {
    head: featureHeading(view, "x", j, view.run.scaled && "scaled"),
    cell(i) {
      const isInput = isUsed && i === view.row;
      return rowCell(view, view.worked.x[j], i, { ...about, isInput });
    },
  };
}

function scoreColumn(view) {
  return {
    head: columnHeading(view, "z", symbols("z"), "score"),
    cell: (i) => rowCell(view, view.worked.z.cells, i, { phase: "predict", isInput: isAtRow(view, i, "predict") }),
  };
}

function classColumn(view) {
  const { run, worked } = view;
  return {
    head: columnHeading(view, "class", "class"),
    cell: (i) => html("td", { class: "raw" }, run.classes[worked.y[i]]),
  };
}

function predictionColumn(view) {
  return {
    head: columnHeading(view, "prediction", symbols("ŷ"), "prediction"),
    cell(i) {
      const isInput = isAtRow(view, i, "error");
      return rowResultCell(view, "prediction", "predict", i, isInput);
    },
  };
}

function yColumn(view) {
  const about = { phase: "error", hue: "", isGiven: true };
  return {
    head: columnHeading(view, "y", symbols("y"), "actual"),
    cell(i) {
      const isInput = isAtRow(view, i, "error");
      return rowCell(view, view.worked.y, i, { ...about, isInput });
    },
  };
}

// The bias multiplies 1, so the sum of this column gives its gradient.
function errorColumn(view) {
  const isSummed = view.run.bias && isSumming(view, 0);
  const ofBias = { phase: "gradient", hue: "error", parameter: 0, isInput: isSummed };
  const aboutSum = view.run.bias ? ofBias : { phase: "error" };
  return {
    head: columnHeading(view, "error", symbols("e"), "error"),
    cell(i) {
      const isInput = isSummed || isAtRow(view, i, "gradient");
      return rowResultCell(view, "error", "error", i, isInput);
    },
    sum: (textOf) => numberCell(view, textOf(view.worked.error), aboutSum),
  };
}

function lossColumn(view) {
  const title = view.worked.z ? "log loss" : "squared error";
  const head = columnHeading(view, "loss", symbols(view.run.lossSymbol), title);
  return summedColumn(view, head, view.worked.loss, { phase: "error" });
}

function productColumn(view, j) {
  const { columnLabels, columns } = view.run;
  const label = [symbols("e·"), columnLabels[j]];
  const head = columnHeading(view, `products ${j}`, label, `error times ${columns[j]}`);
  const about = { phase: "gradient", parameter: j, isInput: isSumming(view, j) };
  return summedColumn(view, head, view.worked.products[j], about);
}

function summedColumn(view, head, column, about) {
  return {
    head,
    cell: (i) => rowCell(view, column.cells, i, about),
    sum: (textOf) => numberCell(view, textOf(column), about),
  };
}
