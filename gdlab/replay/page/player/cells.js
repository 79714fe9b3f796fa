// The cells and headings that both tables are made of.
//
// A column is { head, cell }: its heading, and a function that gives the cell in row i.

import { html, spaced, symbols, typeset } from "./dom.js";
import { RESULT_OF } from "./worked.js";

// One number in a table. Selecting it moves the cursor to the phase, row and parameter that make it.
//
// isGiven: it is known before the step begins. isInput and isResult: its part in the sum at the cursor.
export function numberCell(view, text, about) {
  const { phase, row, parameter, hue = phase, quantity } = about;
  const { isGiven, isInput, isResult, isWrong } = about;
  const { phases } = view.run;
  const isNow = !isGiven && phase === view.phase;
  const isLater = !isGiven && phases.indexOf(phase) > phases.indexOf(view.phase);
  const look = spaced(
    hue,
    isLater && "later",
    isNow && "now",
    isInput && "input",
    isResult && "result",
    isWrong && "wrong",
    view.worked.derived.includes(quantity) && "derived",
  );
  const attributes = {
    class: look,
    "data-phase": phase,
    "data-row": row,
    "data-parameter": parameter,
    "data-quantity": quantity,
  };
  const isStillToFind = isLater || (isNow && !isInput);
  if (view.hiding && isStillToFind) return html("td", attributes, isResult ? "?" : "·");
  return html("td", attributes, typeset(text));
}

// The style sheet makes room for `data-widest`, without showing it.
export function columnHeading(view, column, label, title, look) {
  const widest = view.widest[column];
  return html("th", { scope: "col", title, class: look, "data-widest": widest }, label);
}

export function totalText({ total, total_sign }) {
  return total_sign === "=" ? total : `${total_sign} ${total}`;
}

// The label of a phase's result.
export function resultLabel(phase) {
  if (phase === "update") return ["next ", symbols("θ")];
  const symbol = { predict: "ŷ", error: "e", gradient: "g" }[phase];
  return symbols(symbol);
}

// Whether the table that has these phases' results also shows the other run's.
export function isCompared(view, phases) {
  if (!phases.includes(view.phase)) return false;
  return `other ${RESULT_OF[view.phase]}` in view.widest;
}

// The other run's column, and the difference, for the quantity in hand.
export function comparedColumns(view, phases) {
  if (!isCompared(view, phases)) return [];
  const quantity = RESULT_OF[view.phase];
  const label = ["other ", resultLabel(view.phase)];
  const theirs = {
    head: columnHeading(view, `other ${quantity}`, label, view.run.comparison.name, "other"),
    cell: (i) => comparedCell(view, quantity, "theirs", i),
  };
  const difference = {
    head: columnHeading(view, `difference ${quantity}`, "difference", "This run minus the other", "other"),
    cell: (i) => comparedCell(view, quantity, "difference", i),
  };
  return [theirs, difference];
}

function comparedCell(view, quantity, field, i) {
  const other = view.frame.other[quantity];
  if (!other) return html("td", { class: "other" });
  if (view.hiding) return html("td", { class: "other" }, "·");
  const look = spaced("other", other.difference[i] === "0" && "agrees");
  return html("td", { class: look }, typeset(other[field][i]));
}
