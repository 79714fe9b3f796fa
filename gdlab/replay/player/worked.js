// The working beside the tables. A `view` is the run, one frame of it, and the cursor.

import { classes, html, present, symbols, typeset } from "./dom.js";

export const RESULTS = { predict: "prediction", error: "error", gradient: "gradient", update: "next_theta" };

const bracketed = (text) => (text.startsWith("-") ? `(${text})` : text);
const signed = (term) => (term.startsWith("-") ? `− ${term.slice(1)}` : `+ ${term}`);
const added = ([first, ...others]) => [first, ...others.map(signed)];

// A line of arithmetic is [label, terms, sign, result].
const equation = (label, [left, sign, right]) => [label, [left], sign, right];
const columnSum = ({ cells, rest, total_sign, total }) => ["Σ", added(present([cells, rest])), total_sign, total];

// For each phase: its lines, and which of them Guess first asks for.
const WORKINGS = {
  predict({ run, worked, row, parameter }) {
    const term = ({ theta }, j) => (run.bias && j === 0 ? theta : `${theta} × ${bracketed(worked.x[j][row])}`);
    const { signs, cells } = worked.prediction;
    const lines = [[symbols("ŷ"), added(worked.parameters.map(term)), signs[row], cells[row]]];
    const scaling = run.scaling[parameter];
    return { asked: 0, lines, remark: scaling && `Scaled ${run.parameters[parameter]} = ${typeset(scaling)}.` };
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
    const lines = [
      [symbols("e·x"), [product], products.signs[row], products.cells[row]],
      columnSum(products),
      equation(symbols("g"), gradient),
    ];
    return { asked: 2, lines, remark: direction };
  },
  update(view) {
    const { move, update, direction, in_data_units } = view.worked.parameters[view.parameter];
    const next = ["next ", symbols("θ")];
    const units = view.run.scaled ? ` In the data's own units it is then ${typeset(in_data_units)}.` : "";
    const remark = direction + units;
    if (!move) return { asked: 0, lines: [equation(next, update)], remark };
    if (asksForMove(view) || !view.hiding) {
      return { asked: 0, lines: [equation("move", move), equation(next, update)], remark };
    }
    // A line for the move would give the answer away, so its arithmetic goes into the question.
    return { asked: 0, lines: [[next, [startOf(update), signed(move[0])], update[1], update[2]]] };
  },
};

// Theta before an update, with enough digits for the move to show.
const startOf = ([left]) => left.split(" ")[0];
const asksForMove = ({ frame, parameter }) => frame.answers.ask_for_move?.includes(parameter);

// What Guess first asks at the cursor: the result on show, and the right answers.
// Where it asks for the next theta, those are moves from `start`. Where it asks for the move, `notAsked` is theta.
export function question(view) {
  const { worked, frame, phase, row, parameter } = view;
  const { lines, asked } = WORKINGS[phase](view);
  const [, , sign, shown] = lines[asked];
  const listed = frame.answers[phase]?.[phase === "predict" || phase === "error" ? row : parameter];
  const name = { predict: "ŷ", error: "e", gradient: "g", update: asksForMove(view) ? "the move" : "next θ" }[phase];
  const plain = { name, shown, answers: listed ?? [shown], start: null, breaksFormula: sign === "≠" };
  if (phase !== "update") return plain;
  const { move, update } = worked.parameters[parameter];
  const start = startOf(update);
  if (asksForMove(view)) return { ...plain, notAsked: start };
  if (!Number.isFinite(Number(shown))) return { ...plain, answers: [shown] };
  return { ...plain, start, answers: listed ?? [move[2]] };
}

function sumLine([label, terms, sign, result]) {
  const outcome = [html("span", { class: classes(sign === "≠" && "unequal") }, sign), " ", html("b", {}, typeset(result))];
  const spacedTerms = terms.map((term) => [html("span", {}, typeset(term)), " "]);
  return [html("dt", {}, label), html("dd", {}, spacedTerms, html("span", {}, outcome))];
}

function codeLine({ code, where, name }, phase) {
  const source = where || (name && `your ${name}`);
  return code && html("p", { class: `code ${phase}` }, html("code", {}, code), html("small", {}, source));
}

export function working(view) {
  const { run, worked, phase, hiding } = view;
  const { lines, asked, remark } = WORKINGS[phase](view);
  const quantities = phase === "error" && !hiding ? ["error", "cost"] : [RESULTS[phase]];
  const rules = quantities.map((quantity) => run.rules[quantity]);
  const formula = html("p", { class: "formula" }, symbols(rules.map((rule) => rule.formula).join(",\u2003")));
  const sums = (shown) => html("dl", { class: `sum ${phase}` }, shown.map(sumLine));
  const code = rules.map((rule) => codeLine(rule, phase));
  if (hiding) {
    const [label, terms] = lines[asked];
    return [formula, sums([...lines.slice(0, asked), [label, terms, "=", "?"]]), code];
  }
  const slips = present(quantities.map((quantity) => worked.slips[quantity]));
  const otherCost = phase === "error" && view.frame.beside.cost?.theirs[0];
  const costs = otherCost && `The other run's cost${run.batches ? " on all rows" : ""} is ${typeset(otherCost)}.`;
  return [
    formula,
    sums(lines),
    slips.map((slip) => html("p", { class: "slip" }, slip)),
    code,
    present([remark, costs]).map((text) => html("p", { class: "remark" }, text)),
  ];
}

export function footnote({ run, frame, worked, phase, hiding }) {
  const batch = run.batches ? " in this batch" : "";
  const notes = classes(
    worked.other_rows && `Shown: the ${worked.rows.length} largest errors${batch}. “rest” sums ${worked.other_rows}.`,
    run.batches && !hiding && `The cost on all rows is ${typeset(worked.cost)}.`,
    worked.derived.length && `Not recorded, but derived from the data and θ: ${worked.derived.join(", ")}.`,
    run.comparison && !frame.beside.cost && "The other run has ended.",
    run.sampling,
    run.caveats,
  );
  const scaling = "Scaled is (raw − mean) / standard deviation, so that one α suits all features.";
  return classes(
    notes || "Step k shows θ before update k. Select any number to see how it is made.",
    run.scaled && phase === "predict" && scaling,
  );
}
