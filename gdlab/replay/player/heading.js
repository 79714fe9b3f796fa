// What holds for the whole run: its name, verdict, notes, model, captions and menus. All of it is drawn once.

import { breakable, classes, html, present, show, symbols, typeset } from "./dom.js";

const SLICE_NOTE = "The contours hold the other parameters at their best values, and the path is projected onto them.";

// `part` finds an element of the player by its id.
export function describeRun(part, run) {
  show(part("name"), breakable(run.name));
  show(part("settings"), run.settings.join(" · "));
  show(part("verdict"), run.comparison ? comparisonVerdict(run) : ownVerdict(run));
  const notes = [run.comparison && statusOf(run) + run.verdict, ...run.notes, isSlice(run) && SLICE_NOTE];
  part("notes").append(...present(notes).map((note) => html("p", {}, note)));
  show(part("coefficients"), coefficientTable(run));
  show(part("model-notes"), modelNotes(run));
  describeCharts(part, run);
  describeControls(part, run);
}

// With more than two parameters, the Path shows only two of them.
export const isSlice = (run) => run.parameters.length > 2;

const statusOf = ({ status }) => status[0].toUpperCase() + status.slice(1).replace("-", " ") + ". ";

function ownVerdict(run) {
  const headline = run.status !== "diverged" && ` ${run.model.headline}`;
  return [html("b", { class: run.status }, statusOf(run)), run.verdict, headline];
}

function comparisonVerdict(run) {
  const { same, name, message, divergence } = run.comparison;
  const lead = same ? `The same as ${name}. ` : `Differs from ${name}. `;
  return [
    html("b", { class: same ? "converged" : "differs" }, lead),
    message,
    divergence && html("b", { class: "diverged" }, ` ${divergence} `),
    run.status === "diverged" && run.verdict,
  ];
}

function coefficientTable(run) {
  const rows = run.model.coefficients.map(({ parameter, value, least_squares, weight, share }) => {
    const bar = html("span", { class: "bar" });
    bar.style.setProperty("--share", share);
    const cells = [value, least_squares, weight].map((text) => html("td", {}, typeset(text)));
    const name = html("th", { scope: "row", class: "name" }, breakable(run.parameters[parameter]));
    return html("tr", {}, name, cells, html("td", { class: "share", "aria-hidden": true }, weight && bar));
  });
  const titles = ["parameter", "coefficient", "least squares", "weight"];
  const head = titles.map((title) => html("th", { scope: "col" }, title));
  return [html("thead", {}, html("tr", {}, head, html("td", { class: "share" }))), html("tbody", {}, rows)];
}

function modelNotes({ model, scaled }) {
  const units = scaled ? "in the data's own units, with the scaling undone" : "in the units of the X that descent saw";
  return [
    html("h2", {}, "The model after the last step"),
    html("p", {}, html("b", {}, `R² ${typeset(model.r2)}`), `; the best possible is ${typeset(model.best_r2)}. `,
      "1 is a perfect fit, and 0 is as good as always guessing the mean."),
    html("p", {}, `A coefficient is what one more unit of its feature adds to the prediction, ${units}.`),
    html("p", {}, "A weight is how far one standard deviation of the feature moves the best fit's prediction. ",
      "Features that move together can trade weight, and weight does not show cause."),
  ];
}

function describeCharts(part, run) {
  const { comparison, fit } = run;
  const key = (look, text) => html("span", { class: `key ${look}` }, text);
  const actual = key("plain", fit.perfect ? "○ actual" : "● actual");
  show(part("fit-note"), key("predict", "● prediction"), actual, key("error", "│ error"), fit.sample);
  const pathNotes = isSlice(run) ? ["a slice", "through ★, the best θ"] : ["★ the best θ"];
  show(part("path-note"), pathNotes.map((text) => [html("span", {}, text), " "]));
  part("path-note").title = isSlice(run) ? SLICE_NOTE : "";
  const curves = comparison && [key("error", "— this run"), key("other", `- - ${comparison.name}`)];
  const scale = run.batches ? "on all rows, before each update; log scale" : "before each update, on a log scale";
  show(part("cost-note"), curves || scale);
}

function describeControls(part, run) {
  const option = (j) => html("option", { value: j, title: run.parameters[j] }, run.labels[j]);
  const phaseButton = (phase, i) =>
    html("button", { class: phase, "data-phase": phase }, html("span", {}, String(i + 1)), phase);
  const derivationLine = ([formula, reason]) => [
    html("p", { class: "formula" }, symbols(formula)),
    html("small", {}, reason),
  ];
  part("pair").hidden = !isSlice(run);
  show(part("across"), run.path.parameters.map(option));
  show(part("up"), run.path.parameters.map(option));
  show(part("parameter"), run.parameters.map((_, j) => option(j)));
  show(part("phases"), run.phases.map(phaseButton));
  part("derivation").append(...present(run.derivation.map(derivationLine)));
  show(part("events"), run.events.map((event) => eventMark(run, event)));
  show(part("length"), run.stepRange);
}

function eventMark(run, { step, kind, label }) {
  const index = run.steps.indexOf(step);
  const time = run.times[index];
  const title = `${label}, at step ${step}`;
  const attributes = { class: classes(kind, time > 0.6 && "late"), title, "aria-label": title, "data-index": index };
  const button = html("button", attributes, html("span", {}, label));
  button.style.left = `${time * 100}%`;
  return button;
}

// An event's label gives way where it would cover another event.
export function hideCrowdedLabels(marks) {
  marks.forEach((mark) => mark.classList.remove("crowded"));
  for (const mark of marks.toReversed()) {
    const box = mark.getBoundingClientRect();
    // Of two events at one step, the first difference keeps its label.
    const yieldsTo = (other) => (mark.matches(".difference") ? other.dataset.index !== mark.dataset.index : other !== mark);
    const others = marks.filter(yieldsTo).map((other) => other.getBoundingClientRect());
    mark.classList.toggle("crowded", others.some((other) => other.left < box.right && box.left < other.right));
  }
}
