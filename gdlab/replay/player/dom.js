// Building elements. Text always goes in as text, so a column's name can never become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) => children.flat(Infinity).filter(Boolean);
export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const classes = (...names) => present(names).join(" ");
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// Give an element these children. The ones it has are changed to match, where they can be: the
// browser then has less to lay out, and a number is still there when a click that began on it ends.
export function show(element, ...children) {
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  while (element.childNodes.length > wanted.length) element.lastChild.remove();
  wanted.forEach((fresh, i) => {
    const old = element.childNodes[i];
    if (!old) element.append(fresh);
    else if (old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
    else if (!old.isEqualNode(fresh)) match(old, fresh);
  });
}

function match(old, fresh) {
  if (old instanceof Text) return void (old.data = fresh.data);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames()) {
    if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
  }
  show(old, [...fresh.childNodes]);
}

// Python writes the numbers. This only sets them in better type: -1.5e+08 becomes −1.5e8.
export const typeset = (text) => text.replace(/e\+?(-?)0*(?=\d)/g, "e$1").replaceAll("-", "−");

// A name that may break after an underscore or the like, before it has to break in the middle of a word.
export const breakable = (name) => name.split(/(?<=[_=./])/).map((piece, i) => [i > 0 && html("wbr", {}), piece]);

const HUES = { ŷ: "predict", e: "error", J: "error", g: "gradient", θ: "update" };

// A formula, with each symbol in its quantity's colour.
export const symbols = (formula) =>
  formula.split(/([ŷeJgθαxXyn])/).map((part, i) => (i % 2 ? html("var", { class: HUES[part] ?? "plain" }, part) : part));

// The place of the value nearest to `wanted`.
export function nearest(values, wanted) {
  let best = 0;
  values.forEach((value, i) => {
    if (Math.abs(value - wanted) < Math.abs(values[best] - wanted)) best = i;
  });
  return best;
}
