// What each button, box and key does to the player.

import { nearest } from "./dom.js";

// In the guess box these keys always belong to the player. Others do while it is empty, unless they can begin a number.
const PHASE_KEYS = ["ArrowUp", "ArrowDown"];
const NUMBER_KEYS = [".", ","];

export function listen(player) {
  const { part, run } = player;
  const clicks = {
    first: () => player.go({ index: 0 }),
    back: () => player.stepBy(-1),
    forward: () => player.stepBy(1),
    last: () => player.stepBy(Infinity),
    play: () => player.togglePlay(),
    theme: () => toggleTheme(part("frame")),
    "help-button": () => toggleHelp(part),
    "model-button": () => player.move({ modelOpen: !player.cursor.modelOpen }),
    "guess-first": () => player.go({ guessing: !player.cursor.guessing }),
  };
  for (const [id, action] of Object.entries(clicks)) part(id).onclick = action;
  part("frame").addEventListener("click", (event) => select(player, event.target));

  // A menu keeps the focus, and so does a drag until it ends.
  part("row").onchange = ({ target }) => player.move({ row: Number(target.value) });
  part("parameter").onchange = ({ target }) => player.move({ parameter: Number(target.value) });
  part("across").onchange = () => chooseAxis(player, "across", "up");
  part("up").onchange = () => chooseAxis(player, "up", "across");
  part("scrubber").oninput = ({ target }) => player.move({ index: nearest(run.times, Number(target.value)) });
  part("cost").onpointerdown = part("cost").onpointermove = (event) => {
    if (event.buttons === 1) player.move({ index: player.charts.cost.indexAt(event.clientX) });
  };
  part("scrubber").onchange = part("cost").onclick = () => player.focusGuess();

  listenToStepBox(player, part("step"));
  part("guess-value").oninput = () => player.pause();
  part("guess").onsubmit = (event) => {
    event.preventDefault();
    player.checkGuess();
  };
  (player.wholePage ? document : player).addEventListener("keydown", (event) => press(player, event));
  if (player.wholePage) {
    addEventListener("hashchange", () => player.followAddress());
    addEventListener("blur", () => player.pause()); // so that an address being copied holds still
  }
}

// Play would write over what is being typed, so it stops.
function listenToStepBox(player, box) {
  box.onfocus = box.onclick = () => {
    player.pause();
    box.select();
  };
  box.onchange = () => {
    if (box.value !== String(player.view().worked.step)) player.moveToStep(box.value);
  };
}

// A number, a phase or an event was clicked.
function select(player, target) {
  const element = target.closest("[data-phase], [data-row], [data-index]");
  if (!element) return;
  const change = { phase: element.dataset.phase ?? player.cursor.phase };
  for (const name of ["index", "row", "parameter"]) {
    if (name in element.dataset) change[name] = Number(element.dataset[name]);
  }
  player.go(change);
}

// Choosing the parameter that is on the other axis swaps the two.
function chooseAxis(player, axis, otherAxis) {
  const { cursor, part } = player;
  const chosen = Number(part(axis).value);
  const other = chosen === cursor[otherAxis] ? cursor[axis] : cursor[otherAxis];
  player.move({ [axis]: chosen, [otherAxis]: other });
}

function press(player, event) {
  const [target] = event.composedPath();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = boxAction(player, event.key, target) ?? (isForPlayer(event.key, target) && keyAction(player, event));
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

// Enter and Escape leave a box, which gives all the keys back to the player.
function boxAction(player, key, box) {
  if (!box.matches("#step, #guess-value")) return null;
  const leave = () => player.part("frame").focus({ preventScroll: true });
  const giveUp = () => {
    player.showStepNumber();
    leave();
  };
  const goThere = () => {
    player.moveToStep(box.value);
    leave();
    player.focusGuess();
  };
  return { Escape: giveUp, Enter: box.id === "step" ? goThere : () => player.checkGuess() }[key];
}

function isForPlayer(key, target) {
  if (target.id === "guess-value") return PHASE_KEYS.includes(key) || (!target.value && !NUMBER_KEYS.includes(key));
  if (target.matches("select, #step")) return false;
  return !(key === " " && target.matches("button, summary"));
}

function keyAction(player, { key, shiftKey }) {
  const far = shiftKey ? 10 : 1;
  return {
    ArrowRight: () => player.stepBy(far),
    ArrowLeft: () => player.stepBy(-far),
    ArrowDown: () => player.phaseBy(1),
    ArrowUp: () => player.phaseBy(-1),
    Home: () => player.go({ index: 0 }),
    End: () => player.stepBy(Infinity),
    " ": () => player.togglePlay(),
    n: () => player.eventBy(1),
    N: () => player.eventBy(-1),
    g: () => player.part("step").focus(),
    "]": () => player.parameterBy(1),
    "[": () => player.parameterBy(-1),
    ".": () => player.rowBy(1),
    ",": () => player.rowBy(-1),
    "?": () => toggleHelp(player.part),
  }[key];
}

function toggleTheme(frame) {
  const dark = Number.parseInt(getComputedStyle(frame).backgroundColor.slice("rgb(".length)) < 128;
  frame.style.colorScheme = dark ? "light" : "dark";
}

function toggleHelp(part) {
  part("help").hidden = !part("help").hidden;
  part("help-button").setAttribute("aria-expanded", !part("help").hidden);
}
