// The page's address as a link to what is on show: #step=139&phase=gradient&row=2&parameter=1

import { clamp } from "./dom.js";
import { isSlice } from "./heading.js";

// Browsers refuse more than about 100 changes of address in ten seconds.
const MS_PER_CHANGE = 125;
const MOST_IN_A_BURST = 18;

// Where the page opens when its address says nothing.
export function openingCursor({ opening, steps, path }) {
  const { step, phase, row, parameter } = opening;
  const [across, up] = path.pair;
  const index = steps.indexOf(step);
  return { index, phase, row, parameter, across, up, guessing: false, modelOpen: false };
}

// The step that the address asks for, as typed, and the rest of its cursor. What it leaves out is as at the opening.
export function readAddress(run) {
  const link = new URLSearchParams(location.hash.slice(1));
  const opening = openingCursor(run);
  const number = (name) => {
    const text = link.get(name);
    return /^\d+$/.test(text) ? Number(text) : opening[name];
  };
  const axis = (name) => {
    const isOffered = run.path.parameters.includes(number(name));
    return isOffered ? number(name) : opening[name];
  };
  const phase = link.get("phase");
  const cursor = {
    index: opening.index,
    phase: run.phases.includes(phase) ? phase : opening.phase,
    row: number("row"),
    parameter: clamp(number("parameter"), 0, run.parameters.length - 1),
    across: axis("across"),
    up: axis("up"),
    guessing: link.get("guess") === "1",
    modelOpen: link.get("model") === "1",
  };
  return { step: link.get("step"), cursor };
}

function linkTo({ run, worked, phase, row, parameter, across, up, guessing, modelOpen }) {
  const link = new URLSearchParams({ step: worked.step, phase, row: worked.rows[row], parameter });
  if (isSlice(run)) {
    link.set("across", across);
    link.set("up", up);
  }
  if (guessing) link.set("guess", 1);
  if (modelOpen) link.set("model", 1);
  return `#${link}`;
}

// Writes the address at once, unless it has changed too often of late: then as soon as it may.
export class AddressWriter {
  paidUntil = 0; // each change costs MS_PER_CHANGE, and a burst runs up a debt

  write(view) {
    this.cancel();
    const now = performance.now();
    const wait = this.paidUntil - now - MOST_IN_A_BURST * MS_PER_CHANGE;
    if (wait > 0) {
      this.timer = setTimeout(() => this.write(view), wait);
      return;
    }
    this.paidUntil = Math.max(this.paidUntil, now) + MS_PER_CHANGE;
    const [page] = location.href.split("#");
    history.replaceState(null, "", page + linkTo(view));
  }

  // Play moves many times a second. It runs up no debt, so that the step where it stops is written at once.
  writeIfIdle(view) {
    if (this.paidUntil <= performance.now()) this.write(view);
  }

  cancel() {
    clearTimeout(this.timer);
  }
}
