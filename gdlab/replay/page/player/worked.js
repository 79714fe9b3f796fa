// The working beside the tables. A `view` is the run, one frame of it, and the cursor.
//
// Python sends an equation as [arithmetic, sign, result]. Here a line of working is { label, terms, sign, result }.

import { html, present, spaced, symbols, typeset } from "./dom.js";

export const RESULT_OF = { predict: "prediction", error: "error", gradient: "gradient", update: "next_theta" };

function bracketed(text) {
  return text.startsWith("-") ? `(${text})` : text;
}

// A number as a later term of a sum.
function plus(term) {
  return term.startsWith("-") ? `− ${term.slice(1)}` : `+ ${term}`;
}

function added([first, ...others]) {
  return [first, ...others.map(plus)];
}

function equationLine(label, [arithmetic, sign, result]) {
  const terms = arithmetic.split(/ (?=[+−/] )/); // the places where a long line may break
  return { label, terms, sign, result };
}

// The line that gives one cell of a column.
function cellLine(symbol, terms, column, row) {
  return { label: symbols(symbol), terms, sign: column.signs[row], result: column.cells[row] };
}

function totalLine({ cells, rest, total_sign, total }) {
  const terms = added(present([cells, rest]));
  return { label: "Σ", terms, sign: total_sign, result: total };
}

// Each phase gives its lines, the place of the one that Guess first asks for, and perhaps a remark.
const WORKING_OF = { predict: predictLines, error: errorLines, gradient: gradientLines, update: updateLines };

function predictLines({ run, worked, row, parameter }) {
  const terms = worked.parameters.map(({ theta }, j) => {
    const isBias = run.bias && j === 0;
    return isBias ? theta : `${theta} × ${bracketed(worked.x[j][row])}`;
  });
  const { z, prediction } = worked;
  const lines = z
    ? [cellLine("z", added(terms), z, row), cellLine("ŷ", [prediction.arithmetic[row]], prediction, row)]
    : [cellLine("ŷ", added(terms), prediction, row)];
  const scaling = run.scaling[parameter];
  const remark = spaced(
    z && `ŷ is the probability of ${run.classes[1]}.`,
    scaling && `Scaled ${run.columns[parameter]} = ${typeset(scaling)}.`,
  );
  return { lines, asked: lines.length - 1, remark };
}

function errorLines({ run, worked, row }) {
  const { prediction, error, loss, theta_squares } = worked;
  const operands = [prediction.cells[row], worked.y[row]];
  const [first, second] = run.errorIsFlipped ? operands.toReversed() : operands;
  const difference = `${first} − ${bracketed(second)}`;
  const lossArithmetic = loss.arithmetic?.[row] ?? `(${error.cells[row]})²`;
  const costLabel = [run.batches && "batch ", symbols("J")];
  const lines = present([
    cellLine("e", [difference], error, row),
    cellLine(run.lossSymbol, [lossArithmetic], loss, row),
    totalLine(loss),
    theta_squares && equationLine(symbols("Σ θ²"), theta_squares),
    equationLine(costLabel, worked.cost_equation),
  ]);
  return { lines, asked: 0, remark: run.penalised && run.biasIsFree && "Σ θ² leaves out the bias." };
}

function gradientLines({ run, worked, row, parameter }) {
  const products = worked.products[parameter];
  const product = `${worked.error.cells[row]} × ${bracketed(worked.x[parameter][row])}`;
  const { gradient, direction } = worked.parameters[parameter];
  const lines = [
    cellLine("e·x", [product], products, row),
    totalLine(products),
    equationLine(symbols("g"), gradient),
  ];
  const isFree = run.penalised && run.biasIsFree && parameter === 0;
  // Under a rule with a memory, the gradient alone does not say which way θ goes.
  const remark = spaced(isFree && "The bias has no penalty.", run.memory.length === 0 && direction);
  return { lines, asked: 2, remark };
}

function updateLines(view) {
  const { memory = [], move, update, direction, in_data_units } = view.worked.parameters[view.parameter];
  const memoryLines = memory.map((line, place) => equationLine(symbols(view.run.memory[place].symbol), line));
  const asked = memoryLines.length;
  const updateLine = equationLine(["next ", symbols("θ")], update);
  let remark = direction;
  if (view.run.scaled) remark += ` In the data's own units it is then ${typeset(in_data_units)}.`;

  if (!move) return { lines: [...memoryLines, updateLine], asked, remark };
  if (asksForMove(view) || !view.hiding) {
    return { lines: [...memoryLines, equationLine("move", move), updateLine], asked, remark };
  }
  // A line for the move would give the answer away, so its arithmetic goes into the question.
  const [firstTerm, ...laterTerms] = equationLine("move", move).terms;
  const terms = [thetaBefore(update), plus(firstTerm), ...laterTerms];
  return { lines: [...memoryLines, { ...updateLine, terms }], asked };
}

// Theta before an update, with enough digits for the move to show.
function thetaBefore([arithmetic]) {
  return arithmetic.split(" ")[0];
}

function asksForMove({ frame, parameter }) {
  return frame.answers.ask_for_move?.includes(parameter);
}

// What Guess first asks at the cursor: the result on show, and the right answers.
// Where it asks for the next theta, those are moves from `start`. Where it asks for the move, `notAsked` is theta.
export function question(view) {
  const { worked, frame, phase, row, parameter } = view;
  const { lines, asked } = WORKING_OF[phase](view);
  const { sign, result } = lines[asked];
  const isByRow = phase === "predict" || phase === "error";
  const listed = frame.answers[phase]?.[isByRow ? row : parameter];
  const plain = {
    name: { predict: "ŷ", error: "e", gradient: "g", update: "next θ" }[phase],
    shown: result,
    answers: listed ?? [result],
    start: null,
    breaksFormula: sign === "≠",
  };
  if (phase !== "update") return plain;

  const { move, update } = worked.parameters[parameter];
  const start = thetaBefore(update);
  if (asksForMove(view)) return { ...plain, name: "the move", notAsked: start };
  if (!Number.isFinite(Number(result))) return { ...plain, answers: [result] };
  return { ...plain, start, answers: listed ?? [move.at(-1)] };
}

function lineElements({ label, terms, sign, result }) {
  const termElements = terms.map((term) => [html("span", {}, typeset(term)), " "]);
  const signElement = html("span", { class: spaced(sign === "≠" && "unequal") }, sign);
  const outcome = html("span", {}, signElement, " ", html("b", {}, typeset(result)));
  return [html("dt", {}, label), html("dd", {}, termElements, outcome)];
}

function arithmeticList(lines, phase) {
  return html("dl", { class: `sum ${phase}` }, lines.map(lineElements));
}

function codeLine({ code, where, name }, phase) {
  if (!code) return name && html("p", { class: "remark" }, "In your code this is ", html("code", {}, name), ".");
  return html("p", { class: `code ${phase}` }, html("code", {}, code), html("small", {}, where));
}

// Formulas on one line, which breaks only between two of them if it can.
function formulaLine(formulas, look) {
  if (formulas.length === 0) return null;
  const pieces = formulas.map((formula, i) => {
    const comma = i < formulas.length - 1 && ",\u2003";
    return html("span", {}, symbols(formula), comma);
  });
  return html("p", { class: look }, pieces);
}

function paragraphs(look, texts) {
  return present(texts).map((text) => html("p", { class: look }, text));
}

// The elements of the Why panel: formula, arithmetic, remarks and code.
export function working(view) {
  const { run, worked, phase, hiding } = view;
  const { lines, asked, remark } = WORKING_OF[phase](view);
  const quantities = [RESULT_OF[phase]];
  if (phase === "error" && !hiding) quantities.push("cost");
  const definitions = quantities.map((quantity) => run.definitions[quantity]);
  const formulas = definitions.map((definition) => definition.formula);
  const parts = definitions.flatMap((definition) => definition.parts);
  const formula = [formulaLine(formulas, "formula"), formulaLine(parts, "formula parts")];
  const code = definitions.map((definition) => codeLine(definition, phase));

  if (hiding) {
    const unanswered = { ...lines[asked], sign: "=", result: "?" };
    const linesSoFar = [...lines.slice(0, asked), unanswered];
    return [formula, arithmeticList(linesSoFar, phase), code];
  }
  const remembered = phase === "update" ? run.memory.map(({ field }) => field) : [];
  const slips = [...remembered, ...quantities].map((quantity) => worked.slips[quantity]);
  const remarks = [remark, phase === "error" && otherCostRemark(view)];
  return [formula, arithmeticList(lines, phase), paragraphs("slip", slips), paragraphs("remark", remarks), code];
}

function otherCostRemark({ run, frame }) {
  if (!frame.other.cost) return "";
  const [cost] = frame.other.cost.theirs;
  const rows = run.batches ? " on all rows" : "";
  return `The other run's cost${rows} is ${typeset(cost)}.`;
}

// The small print under the tables.
export function footnote({ run, frame, worked, phase, hiding }) {
  const batch = run.batches ? " in this batch" : "";
  const notes = spaced(
    worked.other_rows && `Shown: the ${worked.rows.length} largest errors${batch}. “rest” sums ${worked.other_rows}.`,
    !hiding && worked.scores && typeset(worked.scores),
    run.batches && !hiding && `The cost on all rows is ${typeset(worked.cost)}.`,
    worked.derived.length > 0 && `Not recorded, but derived from the data and θ: ${worked.derived.join(", ")}.`,
    run.comparison && !frame.other.cost && "The other run has ended.",
    run.sampling,
    run.caveats,
  );
  const scaling = "Scaled is (raw − mean) / standard deviation, so that one α suits all features.";
  return spaced(
    notes || "Step k shows θ before update k. Select any number to see how it is made.",
    run.scaled && phase === "predict" && scaling,
  );
}
