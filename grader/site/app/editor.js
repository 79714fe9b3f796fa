// CodeMirror, set up for a beginner's Python. exercise.css has its colours.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { MOST_CHARACTERS } from "./work.js";

const FROM_THE_PAGE = Annotation.define(); // marks a change that was not typed
const SIGHT_BELOW = 100; // pixels, for the lines that follow a marked one
const KEYS = [...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, indentWithTab];

export class Editor {
  underlining = new Compartment();
  underlined = null;

  // `onEdit` is given the code after each change that the learner makes. `onTooLong` is told of one that was refused.
  constructor(parent, code, { onEdit, onTooLong }) {
    const isTyped = (transaction) => transaction.docChanged && !transaction.annotation(FROM_THE_PAGE);
    const extensions = [
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      keymap.of(KEYS),
      this.underlining.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Your code", "aria-describedby": "editor-keys" }),
      EditorView.updateListener.of(({ transactions }) => transactions.some(isTyped) && onEdit(this.code)),
      EditorState.changeFilter.of((transaction) => {
        const isTooLong = isTyped(transaction) && transaction.newDoc.length > MOST_CHARACTERS;
        if (isTooLong) onTooLong();
        return !isTooLong;
      }),
    ];
    parent.replaceChildren();
    this.view = new EditorView({ parent, doc: code, extensions });
  }

  get code() {
    return this.view.state.doc.toString();
  }

  // Show other code. Only the part that differs is changed, so the cursor stays where it can.
  show(code, { canUndo }) {
    if (code === this.code) return;
    const annotations = [FROM_THE_PAGE.of(true), Transaction.addToHistory.of(canUndo), isolateHistory.of("full")];
    this.view.dispatch({ changes: changeBetween(this.code, code), annotations });
  }

  // Mark a span's line, and underline what it covers. With null, nothing is marked.
  underline(span = null) {
    if (span === this.underlined) return;
    this.underlined = span;
    const marks = [];
    if (span) {
      const { line, from, to } = this.rangeOf(span);
      const isFault = from < to; // or else it is only where to look
      marks.push(Decoration.line({ class: isFault ? "faulty-line" : "noted-line" }).range(line.from));
      if (isFault) marks.push(Decoration.mark({ class: "faulty" }).range(from, to));
    }
    const decorations = EditorView.decorations.of(Decoration.set(marks, true));
    this.view.dispatch({ effects: this.underlining.reconfigure(decorations) });
  }

  // Scroll the editor, and not the page, to a span.
  reveal(span) {
    const scroller = this.view.scrollDOM;
    const { top, bottom } = this.view.lineBlockAt(this.rangeOf(span).from);
    const isInSight = top >= scroller.scrollTop && bottom + SIGHT_BELOW <= scroller.scrollTop + scroller.clientHeight;
    if (!isInSight) scroller.scrollTop = top - scroller.clientHeight / 3;
  }

  goTo(span) {
    const { from } = this.rangeOf(span);
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { yMargin: 60 }) });
    this.focus();
  }

  focus() {
    this.view.focus();
  }

  rangeOf({ line: number, start, end }) {
    const line = this.view.state.doc.line(number);
    return { line, from: line.from + start, to: line.from + end };
  }
}

function changeBetween(before, after) {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let tail = 0;
  while (from + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}
