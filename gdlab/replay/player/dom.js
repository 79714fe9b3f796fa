// Building elements. Text always goes in as text, so a column's name can never become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (element, ...children) => element.replaceChildren(...present(children));
const classes = (...names) => present(names).join(" ");
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// Python writes the numbers. This only sets them in better type: -1.5e+08 becomes −1.5e8.
const typeset = (text) => text.replace(/e\+?(-?)0*(?=\d)/g, "e$1").replaceAll("-", "−");

const HUES = { ŷ: "predict", e: "error", J: "error", g: "gradient", θ: "update" };

// A formula, with each symbol in its quantity's colour.
const symbols = (formula) =>
  formula.split(/([ŷeJgθαxXyn])/).map((part, i) => (i % 2 ? html("var", { class: HUES[part] ?? "plain" }, part) : part));

// The place of the value nearest to `wanted`.
function nearest(values, wanted) {
  let best = 0;
  values.forEach((value, i) => {
    if (Math.abs(value - wanted) < Math.abs(values[best] - wanted)) best = i;
  });
  return best;
}
