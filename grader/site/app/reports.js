// Python's replies as elements. grader/browser/replies.py says what each holds.
//
// `lineLink` makes a link to a span of the code.

import { byId, element } from "./elements.js";

export function runReport({ printed, failure, notices, player }, lineLink) {
  // The error comes first, since a long output would hide it.
  return [
    heading(element("h3", {}, failure ? "Your code did not finish" : "Your code ran"), playerLink(player)),
    failure && finding("failed", note(failure, lineLink)),
    notices.map((notice) => finding("", note(notice, lineLink))),
    printed ? output(printed) : !failure && aside("It printed nothing."),
  ];
}

export function checkReport(reply, lineLink) {
  const { passed, score, advice, tasks, notices, printed, player } = reply;
  // One thing to fix at a time. But a task that cannot be checked here always says why.
  const explained = tasks.filter(({ name, status }) => name === reply.fix_next || status === "unjudged");
  return [
    heading(element("h3", { className: passed ? "passed" : "" }, score), sentence(advice), playerLink(player)),
    element("ul", { className: "tasks" }, tasks.map((task) => taskMark(task, reply.fix_next))),
    passed && byId("way-on").content.cloneNode(true),
    explained.map((task) => explanation(task, lineLink)),
    notices.map((notice) => finding("", note(notice, lineLink))),
    printed && output(printed),
  ];
}

export function hintReport({ task, span, hints, ending }, lineLink) {
  return [
    task && heading(element("h3", {}, "Hints for ", element("code", {}, task)), span && lineLink(span)),
    hints.map((hint) => finding("hint", sentence(hint))),
    aside(ending),
  ];
}

export function errorReport(text) {
  return [finding("failed", sentence(text))];
}

// The task to fix next is explained below, and the circle of one that is not begun says enough.
function taskMark({ name, status, symbol, headline, optional }, fixNext) {
  const isBrief = name === fixNext || status === "todo";
  const remark = isBrief ? optional && "optional" : headline;
  const mark = element("span", { role: "img", ariaLabel: status }, symbol);
  return element("li", { className: status }, mark, " ", element("code", {}, name), " ", remark);
}

function explanation({ name, status, headline, span, sentences, details, question }, lineLink) {
  const parts = [
    element("p", {}, element("b", {}, element("code", {}, name)), span && [" · ", lineLink(span)]),
    ...(sentences.length || span ? sentences : [headline]).map(sentence),
    details.length && block(details.join("\n")),
    question && element("p", {}, element("i", {}, withCode(question))),
  ];
  return finding(status, parts);
}

function note({ message, span }, lineLink) {
  return element("p", {}, span && [lineLink(span), " · "], withCode(message));
}

function playerLink(player) {
  return player && element("a", { href: "#descent" }, "Watch your descent ↓");
}

function heading(...parts) {
  return element("div", { className: "outcome" }, parts);
}

function output(printed) {
  return element("div", {}, aside("Your code printed:"), block(printed));
}

function aside(text) {
  return element("p", { className: "aside" }, withCode(text));
}

function finding(status, children) {
  return element("div", { className: `finding ${status}` }, children);
}

function sentence(text) {
  return element("p", {}, withCode(text));
}

// Each line is an element, so that the rest of a long one can hang.
function block(text) {
  const lines = text.replace(/\n$/, "").split("\n");
  return element("pre", {}, lines.map((line) => element("span", {}, line || element("br", {}))));
}

// gdlab's sentences put code between backticks.
function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));
}
