// Guess first: reading what was typed, and judging it. Python supplies the right answers.
//
// An update is judged on its move. Theta itself may be a hundred times larger, so a guess
// that goes uphill, or nowhere, can still lie within 2% of it.

import { typeset } from "./dom.js";

const NEAR = 0.02;
const COARSEST = 0.25; // a true rounding may miss by this much, and still say something

const DECIMAL = /^[+-]?(?=\.?\d)(?<whole>\d*)(\.(?<decimals>\d*))?(e(?<exponent>[+-]?\d+))?$/;
const COMMAS_FOR_THOUSANDS = /^[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(?![\d,])/;
const DOTS_FOR_THOUSANDS = /^[+-]?[1-9]\d{0,2}((\.\d{3})+,|(\.\d{3}){2,}$)/;
const NOT_FINITE = new Map([
  ["inf", Infinity],
  ["+inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);

// The numbers that a text could mean. There are two for 26,541, whose comma may be a decimal one.
function readings(typed) {
  const text = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s'’_]/g, "")
    .replace(/^[=≈~]/, "")
    .replace(/[−‐‑‒–—]/g, "-")
    .replace(/[×x*·]10(\^|\*\*)?/, "e")
    .replace(/∞|infinity/, "inf");
  const spellings = [text.replace(",", ".")];
  if (COMMAS_FOR_THOUSANDS.test(text)) spellings.push(text.replaceAll(",", ""));
  if (DOTS_FOR_THOUSANDS.test(text)) spellings.push(text.replaceAll(".", "").replace(",", "."));
  return spellings.map(parsedNumber).filter(Boolean);
}

// A number and the unit of its last digit, or null.
function parsedNumber(text) {
  if (NOT_FINITE.has(text)) return { value: NOT_FINITE.get(text), unit: 0 };
  const match = DECIMAL.exec(text);
  if (!match) return null;
  const { whole, decimals = "", exponent = "0" } = match.groups;
  const lastPlace = decimals ? -decimals.length : fillerZeros(whole);
  return { value: Number(text), unit: 10 ** (Number(exponent) + lastPlace) };
}

// How many zeros at the end of a whole number may only fill places. In 1400 there are two, so its unit is 100.
function fillerZeros(whole) {
  const match = /^[1-9]\d+?(0*)$/.exec(whole);
  return match ? match[1].length : 0;
}

// Whether the guess is `value`, rounded to the guess's own digits. A tie may go either way.
function isRounding(guess, value) {
  return Math.abs(guess.value - value) <= 0.5001 * guess.unit;
}

// How a guess stands to one right answer. For an update `right` is the move from `start`; otherwise start is null.
function verdictOn(guess, right, start) {
  if (!Number.isFinite(right)) return Object.is(guess.value, right) ? "right" : "wrong";
  const origin = start ?? { value: 0, unit: 0 };
  // Theta on show is itself rounded, so a guess may have more digits than it has.
  const unit = Math.max(guess.unit, origin.unit);
  const staysPut = isRounding({ ...guess, unit }, origin.value);
  if (right === 0) return staysPut ? "right" : "wrong";

  const ratio = (guess.value - origin.value) / right;
  const miss = Math.abs(ratio - 1);
  if (miss <= NEAR) return "right";
  if (isRounding(guess, origin.value + right)) {
    const saysSomething = miss <= COARSEST && !staysPut;
    return saysSomething ? "right" : "too rounded";
  }
  if (start === null) return Math.abs(ratio + 1) <= NEAR ? "wrong sign" : "wrong";
  if (staysPut) return "no move";
  return ratio < 0 ? "wrong way" : "wrong";
}

const VERDICTS = ["right", "too rounded", "wrong sign", "no move", "wrong way", "wrong"];

// A guess with several readings, or several right answers, gets the first of the VERDICTS that it earns.
function bestVerdict(guesses, { answers, start }) {
  const origin = start === null ? null : parsedNumber(start);
  const earned = new Set();
  for (const answer of answers) {
    const right = parsedNumber(answer).value;
    for (const guess of guesses) earned.add(verdictOn(guess, right, origin));
  }
  return VERDICTS.find((verdict) => earned.has(verdict));
}

// Whether someone who was asked for the move has given theta, before or after it, out of habit.
function givesTheta(guess, { notAsked, answers }) {
  if (!notAsked) return false;
  const theta = Number(notAsked);
  const move = Number(answers[0]);
  const isNear = (value) => Math.abs(guess.value - value) <= NEAR * Math.abs(value);
  return theta !== 0 && (isNear(theta) || isNear(theta + move));
}

function revealedAnswer({ answers, shown, breaksFormula }) {
  if (breaksFormula) return `The formula gives ${typeset(answers[0])}, but this run has ${typeset(shown)}.`;
  return `It is ${typeset(shown)}.`;
}

function tryAgain(reply) {
  return { reply, settled: false };
}

// The reply to a guess, and whether it settles the question or asks for another try.
// `asked` is what `question` in worked.js gives.
export function judge(typed, asked) {
  if (!typed) return { reply: revealedAnswer(asked), settled: true };
  const guesses = readings(typed);
  if (guesses.length === 0) return tryAgain("Type a number, or nothing to see the answer.");

  const verdict = bestVerdict(guesses, asked);
  if (verdict !== "right" && givesTheta(guesses[0], asked)) {
    return tryAgain("Here the question is the move itself, not the next θ.");
  }
  if (verdict === "too rounded") return tryAgain("That is rounded too far to tell. Give more digits.");
  const remarks = {
    right: "Yes.",
    "wrong sign": "The right size, with the wrong sign.",
    "no move": `Not ${typed}: that is where θ already is.`,
    "wrong way": `Not ${typed}: that moves θ the wrong way.`,
    wrong: `Not ${typed}.`,
  };
  return { reply: `${remarks[verdict]} ${revealedAnswer(asked)}`, settled: true };
}
