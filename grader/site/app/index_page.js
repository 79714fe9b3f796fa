// The list of exercises, with the learner's progress.

import { byId } from "./elements.js";
import { progressOf } from "./progress.js";
import { keepWholeSite } from "./site.js";
import { watchStorage } from "./storage.js";

function showProgress() {
  const exercises = [...byId("exercises").children].map((row) => ({ row, ...progressOf(row.dataset.exercise) }));
  for (const { row, time, passed } of exercises) {
    row.classList.toggle("passed", Boolean(passed));
    row.classList.toggle("begun", Boolean(time));
    row.querySelector(".state").textContent = passed ? "Passed" : time ? "Begun" : "";
  }
  if (!exercises.some(({ time }) => time)) return;

  const passedCount = exercises.filter(({ passed }) => passed).length;
  byId("tally").textContent = `${passedCount} of ${exercises.length} passed`;
  const next = toContinue(exercises);
  byId("start").textContent = next ? "Continue" : "Open the playground";
  byId("start").href = next ? next.row.querySelector("a").href : "playground.html";
  byId("start-title").textContent = next ? next.row.querySelector(".title").textContent : "You have passed every exercise.";
}

// The first exercise that is not passed, counting from the one that was last worked on.
function toContinue(exercises) {
  const times = exercises.map(({ time }) => time ?? 0);
  const last = times.indexOf(Math.max(...times));
  return [...exercises.slice(last), ...exercises].find(({ passed }) => !passed);
}

showProgress();
watchStorage(showProgress);
keepWholeSite();
