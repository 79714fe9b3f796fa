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
const NOT_FINITE = new Map([["inf", Infinity], ["+inf", Infinity], ["-inf", -Infinity], ["nan", NaN]]);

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
  const spellings = [
    text.replace(",", "."),
    COMMAS_FOR_THOUSANDS.test(text) && text.replaceAll(",", ""),
    DOTS_FOR_THOUSANDS.test(text) && text.replaceAll(".", "").replace(",", "."),
  ];
  return spellings.filter(Boolean).map(plainNumber).filter(Boolean);
}

// A number and the unit of its last digit, or null. In 1400 the zeros may only fill places, so the unit is 100.
function plainNumber(text) {
  if (NOT_FINITE.has(text)) return { value: NOT_FINITE.get(text), unit: 0 };
  const found = DECIMAL.exec(text);
  if (!found) return null;
  const { whole, decimals = "", exponent = "0" } = found.groups;
  const fillers = decimals ? "" : (/^[1-9]\d+?(0*)$/.exec(whole)?.[1] ?? "");
  return { value: Number(text), unit: 10 ** (Number(exponent) + fillers.length - decimals.length) };
}

// Whether the guess is `value`, rounded to the guess's own digits. A tie may go either way.
const isRounding = (guess, value) => Math.abs(guess.value - value) <= 0.5001 * guess.unit;

// How a guess stands to one right answer. For an update `right` is the move from `start`; otherwise start is null.
function verdictOn(guess, right, start) {
  if (!Number.isFinite(right)) return Object.is(guess.value, right) ? "right" : "wrong";
  const origin = start?.value ?? 0;
  // Theta on show is itself rounded, so a guess may have more digits than it has.
  const staysPut = isRounding({ ...guess, unit: Math.max(guess.unit, start?.unit ?? 0) }, origin);
  if (right === 0) return staysPut ? "right" : "wrong";

  const ratio = (guess.value - origin) / right;
  const miss = Math.abs(ratio - 1);
  if (miss <= NEAR) return "right";
  if (isRounding(guess, origin + right)) return miss <= COARSEST && !staysPut ? "right" : "too rounded";
  if (start === null) return Math.abs(ratio + 1) <= NEAR ? "wrong sign" : "wrong";
  if (staysPut) return "no move";
  return ratio < 0 ? "wrong way" : "wrong";
}

// A guess with several readings, or several right answers, gets the first of these that it earns.
const VERDICTS = ["right", "too rounded", "wrong sign", "no move", "wrong way", "wrong"];

// Whether someone who was asked for the move has given theta, before or after it, out of habit.
const givesTheta = (guess, theta, move) =>
  theta !== 0 && [theta, theta + move].some((value) => Math.abs(guess.value - value) <= NEAR * Math.abs(value));

// The reply to a guess, and whether it settles the question or asks for another try.
export function judge(typed, { answers, start, notAsked, shown, breaksFormula }) {
  const reveal = breaksFormula
    ? `The formula gives ${typeset(answers[0])}, but this run has ${typeset(shown)}.`
    : `It is ${typeset(shown)}.`;
  if (!typed) return { reply: reveal, settled: true };
  const guesses = readings(typed);
  if (!guesses.length) return { reply: "Type a number, or nothing to see the answer.", settled: false };

  const from = start === null ? null : plainNumber(start);
  const earned = guesses.flatMap((guess) => answers.map((answer) => verdictOn(guess, plainNumber(answer).value, from)));
  const verdict = VERDICTS.find((one) => earned.includes(one));
  if (verdict !== "right" && notAsked && givesTheta(guesses[0], Number(notAsked), Number(answers[0]))) {
    return { reply: "Here the question is the move itself, not the next θ.", settled: false };
  }
  if (verdict === "too rounded") return { reply: "That is rounded too far to tell. Give more digits.", settled: false };
  const remark = {
    right: "Yes.",
    "wrong sign": "The right size, with the wrong sign.",
    "no move": `Not ${typed}: that is where θ already is.`,
    "wrong way": `Not ${typed}: that moves θ the wrong way.`,
    wrong: `Not ${typed}.`,
  }[verdict];
  return { reply: `${remark} ${reveal}`, settled: true };
}
