// Building elements. Text always goes in as text, so a column's name can never become markup.
//
// Children may be nested in arrays, and false or empty ones are left out. So `isShown && element` is a child.

export function present(children) {
  return children.flat(Infinity).filter(Boolean);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export function html(tag, attributes, ...children) {
  const element = document.createElement(tag);
  return filled(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return filled(element, attributes, children);
}

// The texts that are present, with spaces between them: a list of classes, or of sentences.
export function spaced(...texts) {
  return present(texts).join(" ");
}

export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

// Give an element these children. The ones it has are changed to match, where they can be: the
// browser then has less to lay out, and a number is still there when a click that began on it ends.
export function show(element, ...children) {
  const wanted = present(children).map(asNode);
  while (element.childNodes.length > wanted.length) element.lastChild.remove();
  wanted.forEach((fresh, i) => {
    const old = element.childNodes[i];
    if (!old) element.append(fresh);
    else if (old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
    else if (!old.isEqualNode(fresh)) changeToMatch(old, fresh);
  });
}

function asNode(child) {
  return typeof child === "string" ? new Text(child) : child;
}

function changeToMatch(old, fresh) {
  if (old instanceof Text) {
    old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  show(old, [...fresh.childNodes]);
}

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

// Python writes the numbers. This only sets them in better type: -1.5e+08 becomes −1.5e8, and 0.9^12 becomes 0.9¹².
export function typeset(text) {
  const shortExponent = text.replace(/e\+?(-?)0*(?=\d)/g, "e$1");
  const raised = shortExponent.replace(/\^(\d+)/g, (_, power) => power.replace(/\d/g, (digit) => SUPERSCRIPTS[digit]));
  return raised.replaceAll("-", "−");
}

// A name that may break after an underscore or the like, before it has to break in the middle of a word.
export function breakable(name) {
  const [first, ...others] = name.split(/(?<=[_=./])/);
  return [first, others.map((piece) => [html("wbr", {}), piece])];
}

const HUES = { z: "predict", ŷ: "predict", loss: "error", e: "error", J: "error", g: "gradient", θ: "update" };
const WORDS = ["ln", "exp", "if", "is", "else"];

// A formula, with each symbol in its quantity's colour.
export function symbols(formula) {
  const pieces = formula.split(/(\^t|\b(?:loss|ln|exp|if|is|else)\b|[mv]\u0302?|[ŷeJgθαxXynzλβε])/);
  return pieces.map((piece, i) => {
    const isSymbol = i % 2 === 1; // split puts what it matched at the odd places
    if (!isSymbol || WORDS.includes(piece)) return piece;
    if (piece === "^t") return html("sup", {}, html("var", {}, "t"));
    return html("var", { class: HUES[piece] ?? "plain" }, piece);
  });
}

// The place of the value nearest to `wanted`.
export function nearest(values, wanted) {
  const gap = (i) => Math.abs(values[i] - wanted);
  let best = 0;
  for (const i of values.keys()) {
    if (gap(i) < gap(best)) best = i;
  }
  return best;
}
