// What each button, box and key does to the player.

import { nearest } from "./dom.js";

// In the guess box these keys always belong to the player. Others do while it is empty, unless they can begin a number.
const PHASE_KEYS = ["ArrowUp", "ArrowDown"];
const NUMBER_KEYS = [".", ","];

// Connects every control to the player.
export function listen(player) {
  const { part } = player;
  listenToButtons(player);
  listenToMenus(player);
  listenToDrags(player);
  listenToStepBox(player, part("step"));
  listenToGuessBox(player);
  part("frame").addEventListener("click", (event) => moveToClicked(player, event.target));

  // Inside another page, the player takes keys only when it has the focus.
  const keyTarget = player.wholePage ? document : player;
  keyTarget.addEventListener("keydown", (event) => onKey(player, event));
  if (player.wholePage) {
    addEventListener("hashchange", () => player.followAddress());
    addEventListener("blur", () => player.pause()); // so that an address being copied holds still
  }
}

function listenToButtons(player) {
  const { part } = player;
  part("first").onclick = () => player.go({ index: 0 });
  part("back").onclick = () => player.stepBy(-1);
  part("forward").onclick = () => player.stepBy(1);
  part("last").onclick = () => player.stepBy(Infinity);
  part("play").onclick = () => player.togglePlay();
  part("theme").onclick = () => toggleTheme(part("frame"));
  part("help-button").onclick = () => toggleHelp(part);
  part("model-button").onclick = () => player.move({ modelOpen: !player.cursor.modelOpen });
  part("guess-first").onclick = () => player.go({ guessing: !player.cursor.guessing });
}

// A menu keeps the focus, so it uses `move` and not `go`.
function listenToMenus(player) {
  const { part } = player;
  const chosen = (id) => Number(part(id).value);
  part("row").onchange = () => player.move({ row: chosen("row") });
  part("parameter").onchange = () => player.move({ parameter: chosen("parameter") });
  part("across").onchange = () => chooseAxis(player, "across", "up");
  part("up").onchange = () => chooseAxis(player, "up", "across");
}

// A drag keeps the focus until it ends.
function listenToDrags(player) {
  const scrubber = player.part("scrubber");
  scrubber.oninput = () => {
    const index = nearest(player.run.times, Number(scrubber.value));
    player.move({ index });
  };
  scrubber.onchange = () => player.focusGuess();

  const costChart = player.part("cost");
  const followPointer = (event) => {
    if (event.buttons !== 1) return;
    const index = player.charts.cost.indexAt(event.clientX);
    player.move({ index });
  };
  costChart.onpointerdown = followPointer;
  costChart.onpointermove = followPointer;
  costChart.onclick = () => player.focusGuess();
}

function listenToGuessBox(player) {
  player.part("guess-value").oninput = () => player.pause();
  player.part("guess").onsubmit = (event) => {
    event.preventDefault();
    player.checkGuess();
  };
}

// Play would write over what is being typed, so it stops.
function listenToStepBox(player, box) {
  const beginTyping = () => {
    player.pause();
    box.select();
  };
  box.onfocus = beginTyping;
  box.onclick = beginTyping;
  box.onchange = () => {
    const stepOnShow = String(player.view().worked.step);
    if (box.value !== stepOnShow) player.moveToStep(box.value);
  };
}

// A number, a phase or an event was clicked.
function moveToClicked(player, target) {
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

function onKey(player, event) {
  const [target] = event.composedPath();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  let action = boxAction(player, event.key, target);
  if (!action && isForPlayer(event.key, target)) action = keyAction(player, event);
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
  if (key === "Escape") return giveUp;
  if (key !== "Enter") return null;
  return box.id === "step" ? goThere : () => player.checkGuess();
}

// Whether a key goes to the player, and not to the control that has the focus.
function isForPlayer(key, target) {
  if (target.id === "guess-value") {
    if (PHASE_KEYS.includes(key)) return true;
    return target.value === "" && !NUMBER_KEYS.includes(key);
  }
  if (target.matches("select, #step")) return false;
  const pressesButton = key === " " && target.matches("button, summary");
  return !pressesButton;
}

function keyAction(player, { key, shiftKey }) {
  const stride = shiftKey ? 10 : 1;
  const actions = {
    ArrowRight: () => player.stepBy(stride),
    ArrowLeft: () => player.stepBy(-stride),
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
  };
  return actions[key];
}

function toggleTheme(frame) {
  const background = getComputedStyle(frame).backgroundColor;
  const red = Number.parseInt(background.slice("rgb(".length));
  const isDark = red < 128;
  frame.style.colorScheme = isDark ? "light" : "dark";
}

function toggleHelp(part) {
  const help = part("help");
  help.hidden = !help.hidden;
  part("help-button").setAttribute("aria-expanded", !help.hidden);
}
