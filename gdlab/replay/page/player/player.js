// The player: one cursor (step, phase, row, parameter, and what is switched on), which every panel draws
// and every control moves.

import { AddressWriter, openingCursor, readAddress } from "./address.js";
import { CostChart, PathChart } from "./charts.js";
import { listen } from "./controls.js";
import { clamp, html, nearest, show } from "./dom.js";
import { FitChart } from "./fit_chart.js";
import { judge } from "./guess.js";
import { describeRun, hideCrowdedLabels } from "./heading.js";
import { Tables } from "./tables.js";
import { footnote, question, working } from "./worked.js";

const PLAY_SECONDS = 12; // for a whole run, at most
const SECONDS_PER_FRAME = 0.7; // for a short one
const DARK_NOTEBOOK = '[data-jp-theme-light="false"], .vscode-dark'; // each says that it is dark in its own way

// The recording, which Python wrote as JSON, compressed, in base 64.
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const compressed = new Blob([bytes]).stream();
  const json = compressed.pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}

// The frame nearest to a step that was typed, and a notice unless it is just that step.
// As on the command line, a negative step counts from the end. The index is null if it is no step at all.
function findStep(run, typed, wholePage) {
  const wanted = typed.trim() === "" ? NaN : Number(typed);
  if (!Number.isInteger(wanted)) return { index: null, notice: run.stepAdvice };
  const step = wanted < 0 ? wanted + run.length : wanted;
  const last = run.steps.at(-1);
  const index = nearest(run.steps, clamp(step, 0, last));
  if (step < 0 || step > last) return { index, notice: `There is no step ${wanted}. ${run.stepAdvice}` };
  if (step !== run.steps[index]) {
    const advice = wholePage ? ` To see it: gdlab replay TRACE --step ${step}` : ""; // elsewhere there may be no file
    return { index, notice: `Step ${step} is not in this page, so this is the nearest.${advice}` };
  }
  return { index, notice: wanted < 0 && `Counting from the end, step ${wanted} is step ${step}.` };
}

export class Player extends HTMLElement {
  async connectedCallback() {
    if (this.started) return;
    this.started = true;
    this.run = await unpack(this.dataset.recording);
    this.attachShadow({ mode: "open" }).innerHTML = Player.template;
    this.wholePage = this.hasAttribute("whole-page");
    this.address = this.wholePage ? new AddressWriter() : null;
    this.cursor = openingCursor(this.run);
    this.tables = new Tables(this.part("rows"), this.part("parameters"), this.run);
    if (document.body.matches(DARK_NOTEBOOK)) this.part("frame").style.colorScheme = "dark";

    describeRun(this.part, this.run);
    listen(this);
    this.showStepNumber();
    this.layOut();
    if (this.wholePage && location.hash) this.followAddress();
    const sizes = new ResizeObserver(() => this.layOut());
    sizes.observe(this.part("fit"));
    this.toggleAttribute("ready", true);
  }

  // An element of the player, by its id.
  part = (id) => this.shadowRoot.getElementById(id);

  // Moving the cursor

  stepBy(count) {
    const last = this.run.steps.length - 1;
    this.go({ index: clamp(this.cursor.index + count, 0, last) });
  }

  // Past the last phase of one step lies the first phase of the next.
  phaseBy(count) {
    const { phases, steps } = this.run;
    const here = this.cursor.index * phases.length + phases.indexOf(this.cursor.phase);
    const last = steps.length * phases.length - 1;
    const there = clamp(here + count, 0, last);
    const index = Math.floor(there / phases.length);
    this.go({ index, phase: phases[there % phases.length] });
  }

  eventBy(direction) {
    const { events, steps } = this.run;
    const here = steps[this.cursor.index];
    const next = events.find(({ step }) => step > here);
    const previous = events.findLast(({ step }) => step < here);
    const event = direction > 0 ? next : previous;
    if (event) this.go({ index: steps.indexOf(event.step) });
  }

  parameterBy(count) {
    const last = this.run.parameters.length - 1;
    this.go({ parameter: clamp(this.cursor.parameter + count, 0, last) });
  }

  rowBy(count) {
    const { worked, row } = this.view();
    const place = clamp(row + count, 0, worked.rows.length - 1);
    this.go({ row: worked.rows[place] });
  }

  // Move to a step that was typed, with any other changes to the cursor.
  moveToStep(typed, change = {}) {
    const { index, notice } = findStep(this.run, typed, this.wholePage);
    this.move(index === null ? change : { ...change, index });
    show(this.part("notice"), notice);
  }

  // A move by hand, after which a guess can be typed at once.
  go(change) {
    this.move(change);
    this.focusGuess();
  }

  // A move by hand: it stops the play, is spoken, and goes into the address.
  move(change) {
    this.stopPlaying();
    this.setCursor(change);
    show(this.part("spoken"), this.spokenText());
    this.address?.write(this.view());
  }

  // What a screen reader says after a move.
  spokenText() {
    const { worked, phase, hiding } = this.view();
    const lines = [...this.part("working").querySelectorAll("dd")];
    const remark = hiding ? "" : worked.remark;
    return `Step ${worked.step}, ${phase}. ${lines.at(-1).textContent}. ${remark}`;
  }

  // Every change of the cursor comes through here, and takes away what was said or typed at the old place.
  setCursor(change) {
    const { across, up } = this.cursor;
    Object.assign(this.cursor, change);
    this.revealed = false;
    this.part("guess-value").value = "";
    show(this.part("guess-result"));
    show(this.part("notice"));
    show(this.part("spoken"));
    this.showStepNumber();
    const hasSameAxes = across === this.cursor.across && up === this.cursor.up;
    if (hasSameAxes) this.draw();
    else this.layOut();
  }

  // The address stays as it is, unless it names a step: that one may have to be corrected.
  followAddress() {
    const { step, cursor } = readAddress(this.run);
    this.address.cancel();
    this.stopPlaying();
    if (step === null) this.setCursor(cursor);
    else this.moveToStep(step, cursor);
    this.focusGuess();
  }

  // Playing

  togglePlay() {
    if (this.playing) this.go({});
    else this.play();
  }

  // Play from the cursor to the end, or from the start if the cursor is at the end.
  play() {
    const { times } = this.run;
    const last = times.length - 1;
    this.setCursor({ index: this.cursor.index === last ? 0 : this.cursor.index });
    const began = performance.now();
    const from = times[this.cursor.index];
    const duration = 1000 * Math.min(PLAY_SECONDS, SECONDS_PER_FRAME * times.length);
    const tick = () => {
      const now = from + (performance.now() - began) / duration;
      const index = times.findLastIndex((time) => time <= now);
      if (index === last || !this.isConnected) {
        this.move({ index });
        return;
      }
      this.playing = requestAnimationFrame(tick);
      if (index !== this.cursor.index) this.setCursor({ index });
      this.address?.writeIfIdle(this.view());
    };
    show(this.part("play"), "Pause");
    tick();
  }

  // Stop where the play has got to, and leave the boxes alone.
  pause() {
    if (!this.playing) return;
    this.stopPlaying();
    this.address?.write(this.view());
  }

  stopPlaying() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    show(this.part("play"), "Play");
  }

  // Guess first

  focusGuess() {
    if (!this.view().hiding) return;
    this.part("guess-value").focus({ preventScroll: true });
    this.bringIntoView(this.part("guess"));
  }

  checkGuess() {
    this.pause();
    const box = this.part("guess-value");
    const { reply, settled } = judge(box.value.trim(), question(this.view()));
    show(this.part("guess-result"), reply);
    if (settled) {
      box.value = "";
      this.revealed = true;
      this.draw();
      this.part("frame").focus({ preventScroll: true });
    } else {
      box.focus();
    }
    this.bringIntoView(this.part("guess-result"));
  }

  // The controls stick to the bottom of the window, where they could cover it.
  bringIntoView(element) {
    element.scrollIntoView({ block: "nearest" });
    const bottom = element.getBoundingClientRect().bottom + 8;
    const controlsTop = this.part("controls").getBoundingClientRect().top;
    const covered = bottom - controlsTop;
    if (covered > 0) scrollBy(0, covered);
  }

  // Drawing

  // What the panels draw from. In the cursor, `row` is a row's number; here it is its place in the table.
  view() {
    const { run, cursor } = this;
    const frame = run.frames[cursor.index];
    const row = Math.max(0, frame.worked.rows.indexOf(cursor.row));
    const hiding = cursor.guessing && !this.revealed;
    return { ...cursor, run, frame, worked: frame.worked, row, hiding };
  }

  showStepNumber() {
    this.part("step").value = this.run.steps[this.cursor.index];
  }

  // Draw everything afresh, for the present size of the window.
  layOut() {
    const { run, part, cursor } = this;
    this.charts = {
      fit: new FitChart(part("fit"), run),
      path: new PathChart(part("path"), run.path, run.axisLabels, cursor.across, cursor.up),
      cost: new CostChart(part("cost"), run),
    };
    hideCrowdedLabels([...part("events").children]);
    this.tables.forgetLayouts();
    this.draw();
  }

  draw() {
    const { part } = this;
    const view = this.view();
    for (const chart of Object.values(this.charts)) chart.draw(view);
    show(part("working"), working(view));
    show(part("reading"), view.hiding ? "Work it out, then check." : view.worked.remark);
    show(part("footnote"), footnote(view));
    this.drawMenus(view);
    this.drawSwitches(view);
    this.drawScrubber(view);
    this.tables.draw(view);
  }

  drawMenus({ run, worked, phase, row, parameter, across, up }) {
    const { part } = this;
    const rowOption = (number) => html("option", { value: number }, `row ${number}`);
    show(part("row"), worked.rows.map(rowOption));
    part("row").selectedIndex = row;
    part("row").hidden = phase === "update";

    const isByRow = phase === "predict" || phase === "error";
    part("parameter").value = parameter;
    part("parameter").hidden = isByRow && run.parameters.length <= 2;
    part("across").value = across;
    part("up").value = up;
  }

  drawSwitches(view) {
    const { part } = this;
    part("derivation").hidden = view.phase !== "gradient";
    for (const button of part("phases").children) {
      button.setAttribute("aria-pressed", button.dataset.phase === view.phase);
    }
    part("model").hidden = !view.modelOpen;
    part("model-button").setAttribute("aria-expanded", view.modelOpen);
    part("guess-first").setAttribute("aria-pressed", view.guessing);
    part("guess").hidden = !view.hiding;
    if (view.hiding) {
      const prompt = `Your guess for ${question(view).name}`;
      part("guess-value").placeholder = prompt;
      part("guess-value").ariaLabel = prompt;
    }
  }

  drawScrubber({ run, worked, index }) {
    const scrubber = this.part("scrubber");
    const time = run.times[index];
    scrubber.value = time;
    scrubber.style.setProperty("--done", `${time * 100}%`);
    scrubber.setAttribute("aria-valuetext", `step ${worked.step}`);
  }
}
