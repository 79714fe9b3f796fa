// How far the learner is in each exercise: {time, passed, hints}, or {} if it is not begun.

import { Slot } from "./storage.js";

const unsaved = new Map(); // where storage is refused, hints still go on from the last

export function progressOf(exercise) {
  return unsaved.get(exercise) ?? new Slot(exercise, "progress").read() ?? {};
}

export function noteProgress(exercise, change = {}) {
  const progress = { ...progressOf(exercise), ...change, time: Date.now() };
  const problem = new Slot(exercise, "progress").write(progress);
  if (problem) unsaved.set(exercise, progress);
  else unsaved.delete(exercise);
}
