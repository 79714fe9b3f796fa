// Python's replies as elements. grader/browser/replies.py says what each holds.
//
// `lineLink` makes a link to a span of the code.

import { byId, element } from "./elements.js";

export function runReport({ printed, failure, notices, player }, lineLink) {
  return [
    element("h3", {}, printed ? "Your code printed" : failure ? "Your code did not finish" : "Your code ran, and printed nothing"),
    printed && block(printed),
    failure && finding("failed", note(failure, lineLink)),
    notices.map((notice) => finding("", note(notice, lineLink))),
    playerLink(player),
  ];
}

export function checkReport(reply, lineLink) {
  const { passed, score, advice, tasks, notices, printed, player } = reply;
  // One thing to fix at a time. But a task that cannot be checked here always says why.
  const explained = tasks.filter(({ name, status }) => name === reply.fix_next || status === "unjudged");
  return [
    element("div", { className: "outcome" }, element("h3", { className: passed ? "passed" : "" }, score), sentence(advice)),
    element("ul", { className: "tasks" }, tasks.map(taskMark)),
    explained.map((task) => explanation(task, lineLink)),
    notices.map((notice) => finding("", note(notice, lineLink))),
    playerLink(player),
    printed && [element("p", { className: "aside" }, "Your code printed:"), block(printed)],
    passed && byId("way-on").content.cloneNode(true),
  ];
}

export function hintReport({ task, span, hints, ending }, lineLink) {
  return [
    task && element("h3", {}, "Hints for ", element("code", {}, task)),
    span && element("p", {}, lineLink(span)),
    hints.map((hint) => finding("hint", sentence(hint))),
    element("p", { className: "aside" }, withCode(ending)),
  ];
}

export function errorReport(text) {
  return [finding("failed", sentence(text))];
}

function taskMark({ name, status, symbol, headline }) {
  const mark = element("span", { role: "img", ariaLabel: status }, symbol);
  return element("li", { className: status }, mark, " ", element("code", {}, name), " ", headline);
}

function explanation({ name, status, span, sentences, details, question }, lineLink) {
  const parts = [
    element("p", {}, element("b", {}, element("code", {}, name)), span && [" · ", lineLink(span)]),
    ...sentences.map(sentence),
    details.length && block(details.join("\n")),
    question && element("p", {}, element("i", {}, withCode(question))),
  ];
  return finding(status, parts);
}

function note({ message, span }, lineLink) {
  return element("p", {}, span && [lineLink(span), " · "], withCode(message));
}

function playerLink(player) {
  const text = player?.is_compared ? "Watch your descent beside the right one" : "Watch your descent";
  return player && element("p", {}, element("a", { href: "#descent" }, `${text} ↓`));
}

function finding(status, children) {
  return element("div", { className: `finding ${status}` }, children);
}

function sentence(text) {
  return element("p", {}, withCode(text));
}

function block(text) {
  return element("pre", {}, text);
}

// gdlab's sentences put code between backticks.
function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));
}
