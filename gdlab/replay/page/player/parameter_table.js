// The table with a row for each parameter: θ, g, what the rule remembers, and the next θ.

import { columnHeading, comparedColumns, isCompared, numberCell, resultLabel } from "./cells.js";
import { breakable, html, spaced, symbols } from "./dom.js";
import { RESULT_OF } from "./worked.js";

const PARAMETER_PHASES = ["gradient", "update"];

// The sets of columns to try, fullest first. The other run's columns take the place of some.
export function parameterLayouts(view) {
  if (!isCompared(view, PARAMETER_PHASES)) return ownLayouts(view);
  const resultColumn = view.phase === "gradient" ? gradientColumn : nextThetaColumn;
  return [[thetaColumn, resultColumn], [resultColumn]];
}

function ownLayouts(view) {
  const memory = view.phase === "update" ? memoryColumns(view) : [];
  const plain = [thetaColumn, gradientColumn, nextThetaColumn];
  if (memory.length === 0) return [plain];
  return [[thetaColumn, gradientColumn, ...memory, nextThetaColumn], [thetaColumn, ...memory, nextThetaColumn], plain];
}

export function parameterTable(view, layout) {
  const ownColumns = layout.map((makeColumn) => makeColumn(view));
  const columns = [...ownColumns, ...comparedColumns(view, PARAMETER_PHASES)];
  const rows = view.run.parameters.map((name, j) => {
    const label = html("th", { scope: "row", class: "name" }, breakable(name));
    const cells = columns.map((column) => column.cell(j));
    const look = spaced(j === view.parameter && "chosen");
    return html("tr", { class: look }, label, cells);
  });
  const corner = html("th", { scope: "col" }, "parameter");
  const head = html("tr", {}, corner, columns.map((column) => column.head));
  return [html("thead", {}, head), html("tbody", {}, rows)];
}

function isAtParameter(view, j, phase) {
  return j === view.parameter && view.phase === phase;
}

// What `numberCell` needs to know of parameter j's result in a phase.
function aboutResult(view, j, phase, sign) {
  return {
    phase,
    parameter: j,
    quantity: RESULT_OF[phase],
    isResult: isAtParameter(view, j, phase),
    isWrong: sign === "≠",
  };
}

function thetaColumn(view) {
  const about = { phase: "update", quantity: "theta", isGiven: true };
  return {
    head: columnHeading(view, "theta", symbols("θ"), "theta before this update"),
    cell(j) {
      const { theta } = view.worked.parameters[j];
      const isPenalised = view.run.penalised && !(view.run.biasIsFree && j === 0);
      const isInPenalty = isPenalised && (view.phase === "error" || isAtParameter(view, j, "gradient"));
      const isInput = view.phase === "predict" || isAtParameter(view, j, "update") || isInPenalty;
      return numberCell(view, theta, { ...about, parameter: j, isInput });
    },
  };
}

function gradientColumn(view) {
  return {
    head: columnHeading(view, "gradient", resultLabel("gradient"), "gradient"),
    cell(j) {
      const [, sign, gradient] = view.worked.parameters[j].gradient;
      const about = aboutResult(view, j, "gradient", sign);
      const isInput = isAtParameter(view, j, "update");
      return numberCell(view, gradient, { ...about, isInput });
    },
  };
}

// A column for each number that the rule keeps for the next step.
function memoryColumns({ run, worked }) {
  if (!worked.parameters[0].memory) return [];
  const kept = [...run.memory.keys()].filter((place) => run.memory[place].field);
  return kept.map((place) => (view) => memoryColumn(view, place));
}

function memoryColumn(view, place) {
  const { symbol, meaning, field } = view.run.memory[place];
  return {
    head: columnHeading(view, `memory ${place}`, ["next ", symbols(symbol)], `${meaning}, after this step`),
    cell(j) {
      const [, sign, value] = view.worked.parameters[j].memory[place];
      const isInput = isAtParameter(view, j, "update");
      return numberCell(view, value, { phase: "update", parameter: j, quantity: field, isInput, isWrong: sign === "≠" });
    },
  };
}

function nextThetaColumn(view) {
  return {
    head: columnHeading(view, "next_theta", resultLabel("update"), "theta after this update"),
    cell(j) {
      const { move, update } = view.worked.parameters[j];
      const [, moveSign] = move ?? [];
      const [, , nextTheta] = update;
      return numberCell(view, nextTheta, aboutResult(view, j, "update", moveSign));
    },
  };
}
