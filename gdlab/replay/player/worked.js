// The two tables, and the working beside them. A `view` is the run, one frame of it, and the cursor.

import { classes, html, present, symbols, typeset } from "./dom.js";

const RESULTS = { predict: "prediction", error: "error", gradient: "gradient", update: "next_theta" };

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

const heading = (label, title, look) => html("th", { scope: "col", title, class: look }, label);
const tableRow = (look, label, cells, title) => html("tr", { class: look }, html("th", { scope: "row", title }, label), cells);

// The other run's column, and the difference, beside the quantity in hand.
function compared(view, quantity, symbol) {
  const other = view.frame.beside[quantity];
  if (!other || view.hiding) return { head: [], cells: () => [] };
  return {
    head: [heading(["other ", symbol], view.run.comparison.name, "other"), heading("difference", "This run minus the other", "other")],
    cells: (i) => {
      const look = classes("other", other.difference[i] === "0" && "agrees");
      return [other.theirs[i], other.difference[i]].map((text) => html("td", { class: look }, typeset(text)));
    },
  };
}

export function rowTable(view) {
  const { run, worked, phase, row, parameter } = view;
  const features = run.parameters.map((_, j) => j).slice(run.bias ? 1 : 0);
  const shown = view.room === "all" && features.length <= 4 ? features : features.length ? [Math.max(parameter, features[0])] : [];
  const summing = (j) => phase === "gradient" && parameter === j;
  const errorsSummed = run.bias && summing(0);
  const other = ["predict", "error"].includes(phase)
    ? compared(view, RESULTS[phase], phase === "predict" ? "ŷ" : "e")
    : compared(view);
  const spare = view.room !== "least" && !other.head.length;
  const squares = spare || (phase === "error" && !other.head.length);
  const products = spare || phase === "gradient" || phase === "update" ? shown : [];

  const rows = worked.rows.map((number, i) => {
    const here = (name) => i === row && phase === name;
    const at = (name, more) => ({ phase: name, row: number, ...more });
    const made = (name, quantity) => at(name, { quantity, result: here(name), wrong: worked[quantity].signs[i] === "≠" });
    return tableRow(classes(i === row && "chosen"), String(number), [
      shown.map((j) =>
        cell(view, worked.x[j][i], at("predict", { hue: "", given: true, parameter: j, input: here("predict") || (i === row && summing(j)) })),
      ),
      cell(view, worked.prediction.cells[i], { ...made("predict", "prediction"), input: here("error") }),
      cell(view, worked.y[i], at("error", { hue: "", given: true, input: here("error") })),
      cell(view, worked.error.cells[i], { ...made("error", "error"), input: errorsSummed || here("gradient") }),
      squares && cell(view, worked.square.cells[i], at("error")),
      products.map((j) => cell(view, worked.products[j].cells[i], at("gradient", { parameter: j, input: summing(j) }))),
      other.cells(i),
    ]);
  });

  const sums = (text) => [
    html("td", { colspan: shown.length + 2 }),
    cell(view, text(worked.error), run.bias ? { phase: "gradient", hue: "error", parameter: 0, input: errorsSummed } : { phase: "error" }),
    squares && cell(view, text(worked.square), { phase: "error" }),
    products.map((j) => cell(view, text(worked.products[j]), { phase: "gradient", parameter: j, input: summing(j) })),
    other.head.length && html("td", { colspan: 2 }),
  ];
  const total = (column) => (column.total_sign === "=" ? "" : `${column.total_sign} `) + column.total;
  const head = [
    heading("row"),
    shown.map((j) => heading(run.parameters[j], run.parameters[j])),
    heading(symbols("ŷ"), "prediction"),
    heading(symbols("y"), "actual"),
    heading(symbols("e"), "error"),
    squares && heading(symbols("e²"), "squared error"),
    products.map((j) => heading([symbols("e·"), run.parameters[j]], `error times ${run.parameters[j]}`)),
    other.head,
  ];
  return [
    html("thead", {}, html("tr", {}, head)),
    html("tbody", {}, rows, worked.other_rows && tableRow("rest", "rest", sums((column) => column.rest), worked.other_rows)),
    html("tfoot", {}, tableRow("", "Σ", sums(total), "sum")),
  ];
}

export function parameterTable(view) {
  const { run, worked, phase, parameter } = view;
  const other = ["gradient", "update"].includes(phase)
    ? compared(view, RESULTS[phase], phase === "gradient" ? "g" : "θ")
    : compared(view);
  const next = !other.head.length || phase === "update";
  const slope = !other.head.length || phase === "gradient";
  const rows = worked.parameters.map(({ theta, gradient, move, update }, j) => {
    const here = (name) => j === parameter && phase === name;
    const made = (name, sign) => ({ phase: name, parameter: j, quantity: RESULTS[name], result: here(name), wrong: sign === "≠" });
    const cells = [
      cell(view, theta, { phase: "update", parameter: j, given: true, quantity: "theta", input: phase === "predict" || here("update") }),
      slope && cell(view, gradient[2], { ...made("gradient", gradient[1]), input: here("update") }),
      next && cell(view, update[2], made("update", move?.[1])),
      other.cells(j),
    ];
    return tableRow(classes(j === parameter && "chosen"), run.parameters[j], cells, run.parameters[j]);
  });
  const head = [
    heading("parameter"),
    heading(symbols("θ"), "theta before this update"),
    slope && heading(symbols("g"), "gradient"),
    next && heading(["next ", symbols("θ")], "theta after this update"),
    other.head,
  ];
  return [html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows)];
}

const bracketed = (text) => (text.startsWith("-") ? `(${text})` : text);
const added = (terms) => terms.map((term, i) => (i === 0 ? term : term.startsWith("-") ? `− ${term.slice(1)}` : `+ ${term}`));

// For each phase, its lines of arithmetic: [label, terms, sign, result]. `asked` is the one to guess.
const WORKINGS = {
  predict({ run, worked, row }) {
    const terms = worked.parameters.map(({ theta }, j) => (run.bias && j === 0 ? theta : `${theta} × ${bracketed(worked.x[j][row])}`));
    return { asked: 0, lines: [[symbols("ŷ"), added(terms), worked.prediction.signs[row], worked.prediction.cells[row]]] };
  },
  error({ run, worked, row }) {
    const { prediction, error, square } = worked;
    const lines = [
      [symbols("e"), [`${prediction.cells[row]} − ${bracketed(worked.y[row])}`], error.signs[row], error.cells[row]],
      [symbols("e²"), [`(${error.cells[row]})²`], square.signs[row], square.cells[row]],
      columnSum(square),
      equation([run.batches && "batch ", symbols("J")], worked.mean_square),
    ];
    return { asked: 0, lines };
  },
  gradient({ worked, row, parameter }) {
    const products = worked.products[parameter];
    const product = `${worked.error.cells[row]} × ${bracketed(worked.x[parameter][row])}`;
    const { gradient, direction } = worked.parameters[parameter];
    const lines = [[symbols("e·x"), [product], products.signs[row], products.cells[row]], columnSum(products), equation(symbols("g"), gradient)];
    return { asked: 2, lines, remark: direction };
  },
  update({ run, worked, parameter }) {
    const { move, update, direction, in_data_units } = worked.parameters[parameter];
    const lines = [move && equation("move", move), equation(["next ", symbols("θ")], update)].filter(Boolean);
    const units = run.scaled ? ` In the data's own units it is then ${typeset(in_data_units)}.` : "";
    return { asked: lines.length - 1, lines, remark: direction + units };
  },
};

const equation = (label, [left, sign, right]) => [label, [left], sign, right];
const columnSum = ({ cells, rest, total_sign, total }) => ["Σ", added(present([cells, rest])), total_sign, total];

export function answer(view) {
  const { lines, asked } = WORKINGS[view.phase](view);
  return lines[asked][3];
}

export function working(view) {
  const { run, worked, phase, hiding } = view;
  const { lines, asked, remark } = WORKINGS[phase](view);
  const quantities = phase === "error" && !hiding ? ["error", "cost"] : [RESULTS[phase]];
  const sums = (hiding ? lines.slice(0, asked + 1) : lines).map(([label, terms, sign, result], i) => [
    html("dt", {}, label),
    html(
      "dd",
      {},
      terms.map((term) => [html("span", {}, typeset(term)), " "]),
      html("span", {}, html("span", { class: classes(sign === "≠" && "unequal") }, sign), " ", html("b", {}, hiding && i === asked ? "?" : typeset(result))),
    ),
  ]);
  const code = quantities.map((quantity) => {
    const { code, where, name } = run.rules[quantity];
    const source = where || (name && `your ${name}`);
    return code && html("p", { class: `code ${phase}` }, html("code", {}, code), html("small", {}, source));
  });
  const cost = phase === "error" && view.frame.beside.cost;
  return [
    html("p", { class: "formula" }, symbols(quantities.map((quantity) => run.rules[quantity].formula).join(",\u2003"))),
    html("dl", { class: `sum ${phase}` }, sums),
    !hiding && quantities.map((quantity) => worked.slips[quantity] && html("p", { class: "slip" }, worked.slips[quantity])),
    code,
    !hiding && remark && html("p", { class: "remark" }, remark),
    !hiding && cost && html("p", { class: "remark" }, `The other run's cost is ${typeset(cost.theirs[0])}.`),
  ];
}

export function footnote({ run, frame, worked }) {
  return classes(
    worked.other_rows && `Shown: the ${worked.rows.length} largest errors${run.batches ? " in this batch" : ""}. “rest” sums ${worked.other_rows}.`,
    run.batches && `The cost on all rows is ${typeset(worked.cost)}.`,
    worked.derived.length && `Not recorded, but derived from the data and θ: ${worked.derived.join(", ")}.`,
    run.comparison && !frame.beside.cost && "The other run has ended.",
    run.sampling,
    run.caveats,
  ) || "Step k shows θ before update k. Select any number to see how it is made.";
}
