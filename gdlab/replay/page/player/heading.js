// What holds for the whole run: its name, verdict, notes, model, captions and menus. All of it is drawn once.

import { breakable, html, present, show, spaced, symbols, typeset } from "./dom.js";

// `part` finds an element of the player by its id.
export function describeRun(part, run) {
  part("worked").classList.toggle("roomy", hasLongWorking(run));
  show(part("name"), breakable(run.name));
  show(part("settings"), run.settings.join(" · "));
  show(part("verdict"), run.comparison ? comparisonVerdict(run) : ownVerdict(run));
  part("notes").append(...helpNotes(run));
  show(part("coefficients"), coefficientTable(run));
  show(part("model-notes"), modelNotes(run));
  describeCharts(part, run);
  describeControls(part, run);
}

// With more than two parameters, the Path shows only two of them.
export function isSlice(run) {
  return run.parameters.length > 2;
}

// A sigmoid, a penalty or a memory adds lines to the working.
function hasLongWorking(run) {
  return Boolean(run.classes) || run.penalised || run.memory.length > 0;
}

// What a reader should know of the Path's contours.
function contourNotes(run) {
  const { centreIsBest, contourNote } = run.path;
  const values = centreIsBest ? "best values" : "values at this run's lowest cost";
  return spaced(
    isSlice(run) && `The contours hold the other parameters at their ${values}, and the path is projected onto them.`,
    !centreIsBest && "No θ is the best, so only contours above this run's lowest cost are drawn.",
    contourNote && `The Path has ${contourNote}.`,
  );
}

function paragraph(...children) {
  return html("p", {}, children);
}

// "not-converged" becomes "Not converged. "
function statusSentence({ status }) {
  const words = status.replace("-", " ");
  return `${words[0].toUpperCase()}${words.slice(1)}. `;
}

function ownVerdict(run) {
  const status = html("b", { class: run.status }, statusSentence(run));
  const headline = run.status !== "diverged" && ` ${run.model.headline}`;
  return [status, run.verdict, headline];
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

// A comparison takes the verdict's place on the page, so the verdict comes here.
function helpNotes(run) {
  const verdict = run.comparison && statusSentence(run) + run.verdict;
  const notes = present([verdict, run.notes, contourNotes(run)]);
  return notes.map((note) => paragraph(note));
}

function coefficientTable(run) {
  const titles = present(["parameter", "coefficient", run.model.best_name, "weight"]);
  const headings = titles.map((title) => html("th", { scope: "col" }, title));
  const head = html("tr", {}, headings, html("td", { class: "share" }));
  const rows = run.model.coefficients.map((coefficient) => coefficientRow(run, coefficient));
  return [html("thead", {}, head), html("tbody", {}, rows)];
}

function coefficientRow(run, { parameter, value, best, weight, share }) {
  const name = breakable(run.parameters[parameter]);
  const nameCell = html("th", { scope: "row", class: "name" }, name);
  const numbers = [...present([value, best]), weight].map(typeset);
  const numberCells = numbers.map((text) => html("td", {}, text));
  const bar = html("span", { class: "bar" });
  bar.style.setProperty("--share", share);
  const barCell = html("td", { class: "share", "aria-hidden": true }, weight && bar);
  return html("tr", {}, nameCell, numberCells, barCell);
}

function modelNotes({ model }) {
  return [
    html("h2", {}, "The model after the last step"),
    paragraph(html("b", {}, typeset(model.scores))),
    model.notes.map((note) => paragraph(note)),
  ];
}

function legendKey(look, text) {
  return html("span", { class: `key ${look}` }, text);
}

function describeCharts(part, run) {
  show(part("fit-note"), fitKeys(run), run.fit.sample);
  if (run.fit.kind === "boundary") part("fit").ariaLabel = "The rows of both classes, and the boundary between them";
  show(part("path-note"), pathNotes(run).map((text) => [html("span", {}, text), " "]));
  part("path-note").title = contourNotes(run);
  show(part("cost-note"), costNote(run));
}

function fitKeys({ fit, classes }) {
  if (!classes) {
    return [
      legendKey("predict", "● prediction"),
      legendKey("plain", fit.guide ? "○ actual" : "● actual"),
      legendKey("error", "│ error"),
      fit.test && legendKey("test", "◇ test"),
    ];
  }
  const model = { boundary: "— ŷ = ½", curve: "— ŷ", predicted: "● ŷ" }[fit.kind];
  return [
    legendKey("class-0", `● ${classes[0]}`),
    legendKey("class-1", `▲ ${classes[1]}`),
    fit.test && legendKey("plain", "○△ test"),
    legendKey("predict", model),
  ];
}

function pathNotes(run) {
  const { centreIsBest, contourNote } = run.path;
  const estimated = contourNote && "estimated;";
  if (!centreIsBest) return present([estimated, isSlice(run) && "a slice;", "no θ is the best"]);
  return present([estimated, isSlice(run) ? ["a slice", "through ★, the best θ"] : "★ the best θ"]);
}

function costNote({ comparison, batches, cost, penalised }) {
  const test = cost.test && legendKey("test", penalised ? "◇ test, without the penalty" : "◇ test");
  if (comparison) return [legendKey("error", "— this run"), test, legendKey("other", `- - ${comparison.name}`)];
  if (test) return [legendKey("error", "● training"), test, "log scale"];
  if (batches) return "on all rows, before each update; log scale";
  return "before each update, on a log scale";
}

function describeControls(part, run) {
  const option = (j) => html("option", { value: j, title: run.parameters[j] }, run.labels[j]);
  const allParameters = [...run.parameters.keys()];
  part("pair").hidden = !isSlice(run);
  show(part("across"), run.path.parameters.map(option));
  show(part("up"), run.path.parameters.map(option));
  show(part("parameter"), allParameters.map(option));
  show(part("phases"), run.phases.map(phaseButton));
  part("derivation").append(...run.derivation.flatMap(derivationLine));
  show(part("events"), run.events.map((event) => eventMark(run, event)));
  show(part("length"), run.stepRange);
}

function phaseButton(phase, i) {
  const number = html("span", {}, String(i + 1));
  return html("button", { class: phase, "data-phase": phase }, number, phase);
}

function derivationLine([formula, reason]) {
  return [html("p", { class: "formula" }, symbols(formula)), html("small", {}, reason)];
}

function eventMark(run, { step, kind, label }) {
  const index = run.steps.indexOf(step);
  const time = run.times[index];
  const title = `${label}, at step ${step}`;
  const look = spaced(kind, time > 0.6 && "late");
  const attributes = { class: look, title, "aria-label": title, "data-index": index };
  const button = html("button", attributes, html("span", {}, label));
  button.style.left = `${time * 100}%`;
  return button;
}

// An event's label gives way where it would cover another event.
export function hideCrowdedLabels(marks) {
  for (const mark of marks) mark.classList.remove("crowded");
  for (const mark of marks.toReversed()) {
    const isCrowded = marks.some((other) => givesWayTo(mark, other) && overlap(mark, other));
    mark.classList.toggle("crowded", isCrowded);
  }
}

// Of two events at one step, the first difference keeps its label.
function givesWayTo(mark, other) {
  if (mark.matches(".difference")) return other.dataset.index !== mark.dataset.index;
  return other !== mark;
}

function overlap(mark, other) {
  const a = mark.getBoundingClientRect();
  const b = other.getBoundingClientRect();
  return b.left < a.right && a.left < b.right;
}
