// The learner's desk: their code, the buttons that send it to Python, and what came back.

import { byId, element, Notices } from "./elements.js";
import { FileBar } from "./file_bar.js";
import { noteProgress, progressOf } from "./progress.js";
import { checkReport, errorReport, hintReport, runReport } from "./reports.js";
import { MOST_CHARACTERS, Work } from "./work.js";

const MOST_FILE_MB = 20;
const TOO_LONG = `The editor holds up to ${MOST_CHARACTERS.toLocaleString("en")} characters, so your code is left as it was.`;

export class Desk {
  editor = null; // until it has loaded
  python = null; // the same
  activity = null; // what Python has been asked to do, in words
  shown = null; // the {code, span} of the report on show
  playedCode = null;

  // `pythonStarted` resolves to the module python.js.
  constructor(exercise, starter, pythonStarted) {
    this.exercise = exercise;
    this.work = new Work(exercise, starter);
    this.notices = new Notices("work-notices");
    this.fileBar = new FileBar(this.work, this.notices, (file) => this.load(file));
    this.work.addEventListener("change", () => this.followWork());
    byId("editor").firstElementChild.textContent = this.work.code;

    this.pythonStarted = pythonStarted.then((python) => {
      this.python = python;
      python.status.addEventListener("change", () => this.showActivity());
    });
    this.showActivity();
  }

  async openEditor() {
    const { Editor } = await import("./editor.js");
    this.editor = new Editor(byId("editor"), this.work.code, {
      onEdit: (code) => this.edit(code),
      onTooLong: () => this.notices.show("refusal", TOO_LONG),
    });
    this.showWhetherOutdated();
  }

  edit(code) {
    this.work.edit(code);
    noteProgress(this.exercise);
    this.notices.hide("replaced"); // its Undo would now take away new work
    this.notices.hide("refusal");
  }

  followWork() {
    this.editor?.show(this.work.code, { canUndo: this.work.isEditedHere });
    this.showWhetherOutdated();
  }

  // The buttons

  run() {
    return this.send("run", "Running…", {}, (reply, code) => {
      this.showReport(runReport(reply, this.lineLink), code, reply.failure?.span);
      this.showPlayer(reply.player, code);
    });
  }

  check() {
    return this.send("check", "Checking…", {}, (reply, code) => {
      noteProgress(this.exercise, { passed: reply.passed });
      this.showReport(checkReport(reply, this.lineLink), code, reply.span);
      this.showPlayer(reply.player, code);
    });
  }

  hint() {
    const progress = progressOf(this.exercise).hints ?? null;
    return this.send("hint", "Finding a hint…", { progress }, (reply, code) => {
      noteProgress(this.exercise, { hints: reply.progress });
      this.showReport(hintReport(reply, this.lineLink), code, reply.span);
      byId("results").scrollTop = byId("results").scrollHeight; // the newest is last
    });
  }

  // A playground's request may be ahead of ours in the line.
  async stop() {
    await this.pythonStarted;
    while (this.activity) {
      this.python.stop();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  async load(file) {
    const refuse = (text) => this.notices.show("refusal", text);
    this.notices.hide("refusal");
    if (this.activity) return refuse("Python is busy. Wait for it or press Stop, and load the file again.");
    if (file.size > MOST_FILE_MB * 1e6) {
      return refuse(`${file.name} is larger than ${MOST_FILE_MB} MB. If it is a notebook, clear its outputs and save it again.`);
    }
    const base64 = await base64Of(file);
    if (base64 === null) return refuse(`${file.name} could not be read. Copy it to this device, and load it again.`);
    const { code, error } = await this.ask("read_work", "Reading the file…", { name: file.name, base64 });
    if (error) return refuse(error);
    if (code.length > MOST_CHARACTERS) return refuse(`${file.name} is too long. ${TOO_LONG}`);
    this.fileBar.replace(code, `This is ${file.name}.`);
    noteProgress(this.exercise);
  }

  // Asking Python

  // Send the code as it is now. `show` is given the reply, and that code.
  async send(request, activity, values, show) {
    if (this.activity) return;
    const { code } = this.work;
    const reply = await this.ask(request, activity, { exercise: this.exercise, code, ...values });
    if (reply.error) this.showReport(errorReport(reply.error), null);
    else show(reply, code);
  }

  async ask(request, activity, values) {
    this.activity = activity;
    this.showActivity();
    try {
      await this.pythonStarted;
      return await this.python.ask(request, values);
    } catch (error) {
      if (error.name === "Stopped") return { error: "Stopped. Your code is as you left it." };
      return { error: "Python could not be started. Check your connection, and reload this page." };
    } finally {
      this.activity = null;
      this.showActivity();
    }
  }

  // Showing

  showActivity() {
    const state = this.python?.status.state ?? "loading";
    const whileIdle = { loading: "Python is loading…", failed: "Python did not load.", ready: "" };
    const whileBusy = state === "loading" ? "Waiting for Python to load…" : this.activity;
    byId("activity").textContent = this.activity ? whileBusy : whileIdle[state];

    // A button that is `disabled` or hidden would lose the focus.
    for (const id of ["run", "check", "hint"]) byId(id).setAttribute("aria-disabled", Boolean(this.activity));
    if (!this.activity && document.activeElement === byId("stop")) byId("run").focus();
    byId("stop").hidden = !this.activity;
  }

  // `code` is what the report is about, or null if it is about none.
  showReport(parts, code, span = null) {
    byId("report").replaceChildren(...parts.flat().filter(Boolean));
    byId("results").scrollTop = 0;
    this.shown = code === null ? null : { code, span };
    this.showWhetherOutdated();
    if (span && code === this.work.code) this.editor?.reveal(span);
    bringResultsIntoSight();
  }

  // The element's script does not run from here, so it comes from a file.
  showPlayer(player, code) {
    byId("descent").hidden = !player;
    byId("descent-title").textContent = player?.caption ?? "";
    byId("descent-other").hidden = !player?.is_compared;
    byId("player").innerHTML = player?.html ?? "";
    byId("player").querySelector("script")?.remove();
    if (player) import("../playground/player.js");
    this.playedCode = code;
    this.showWhetherOutdated();
  }

  // A report's lines are true only of the very code that was sent. Undo can make them true again.
  showWhetherOutdated() {
    const isOutdated = this.shown !== null && this.shown.code !== this.work.code;
    byId("outdated").hidden = !isOutdated;
    byId("descent-outdated").hidden = this.playedCode === this.work.code;
    for (const link of byId("report").querySelectorAll(".line")) link.disabled = isOutdated;
    this.editor?.underline(isOutdated ? null : this.shown?.span);
  }

  lineLink = (span) => element("button", { className: "line", onclick: () => this.editor?.goTo(span) }, `line ${span.line}`);
}

// On a small screen they begin below its edge. The page scrolls only so far that the code stays in sight too.
function bringResultsIntoSight() {
  const hidden = byId("results").getBoundingClientRect().bottom - innerHeight;
  const room = byId("editor").getBoundingClientRect().top - document.querySelector(".bar").offsetHeight;
  scrollBy(0, Math.max(0, Math.min(hidden, room)));
}

// Null if the file cannot be read, as one in a cloud drive may not be.
function base64Of(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => resolve(null);
    reader.readAsDataURL(file);
  });
}
