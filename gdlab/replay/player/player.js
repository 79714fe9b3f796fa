// The player: one cursor (step, phase, row, parameter, and what is switched on), which every panel draws
// and every control moves.

import { AddressWriter, openingCursor, readAddress } from "./address.js";
import { costChart, fitChart, pathChart } from "./charts.js";
import { listen } from "./controls.js";
import { clamp, html, nearest, show } from "./dom.js";
import { judge } from "./guess.js";
import { describeRun, hideCrowdedLabels } from "./heading.js";
import { Tables } from "./tables.js";
import { footnote, question, working } from "./worked.js";

const PLAY_SECONDS = 12;

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// The frame nearest to a step that was typed, and a notice unless it is just that step.
// As on the command line, a negative step counts from the end. Null means that it is no step at all.
function findStep(run, typed) {
  const wanted = typed.trim() === "" ? NaN : Number(typed);
  if (!Number.isInteger(wanted)) return { index: null, notice: run.stepAdvice };
  const step = wanted < 0 ? wanted + run.length : wanted;
  const last = run.steps.at(-1);
  const index = nearest(run.steps, clamp(step, 0, last));
  if (step < 0 || step > last) return { index, notice: `There is no step ${wanted}. ${run.stepAdvice}` };
  if (step !== run.steps[index]) {
    const notice = `Step ${step} is not in this page, so this is the nearest. To see it: gdlab replay TRACE --step ${step}`;
    return { index, notice };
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
    // Notebooks say that they are dark in ways of their own.
    if (document.body.matches('[data-jp-theme-light="false"], .vscode-dark')) this.part("frame").style.colorScheme = "dark";

    describeRun(this.part, this.run);
    listen(this);
    this.showStepNumber();
    this.layOut();
    if (this.wholePage && location.hash) this.followAddress();
    const sizes = new ResizeObserver(() => this.layOut());
    sizes.observe(this.part("fit"));
    this.toggleAttribute("ready", true);
  }

  part = (id) => this.shadowRoot.getElementById(id);

  // Moving the cursor

  stepBy(count) {
    this.go({ index: clamp(this.cursor.index + count, 0, this.run.steps.length - 1) });
  }

  // Past the last phase of one step lies the first phase of the next.
  phaseBy(count) {
    const { phases, steps } = this.run;
    const here = this.cursor.index * phases.length + phases.indexOf(this.cursor.phase);
    const place = clamp(here + count, 0, steps.length * phases.length - 1);
    this.go({ index: Math.floor(place / phases.length), phase: phases[place % phases.length] });
  }

  eventBy(direction) {
    const { events, steps } = this.run;
    const ahead = events.filter(({ step }) => Math.sign(step - steps[this.cursor.index]) === direction);
    if (ahead.length) this.go({ index: steps.indexOf(ahead.at(direction > 0 ? 0 : -1).step) });
  }

  parameterBy(count) {
    this.go({ parameter: clamp(this.cursor.parameter + count, 0, this.run.parameters.length - 1) });
  }

  rowBy(count) {
    const { worked, row } = this.view();
    this.go({ row: worked.rows[clamp(row + count, 0, worked.rows.length - 1)] });
  }

  moveToStep(typed, rest = {}) {
    const { index, notice } = findStep(this.run, typed);
    this.move(index === null ? rest : { ...rest, index });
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
    this.place(change);
    const { worked, phase, hiding } = this.view();
    const sums = [...this.part("working").querySelectorAll("dd")].at(-1).textContent;
    show(this.part("spoken"), `Step ${worked.step}, ${phase}. ${sums}. ${hiding ? "" : worked.reading}`);
    this.address?.write(this.view());
  }

  // Every change of the cursor comes through here, and takes away what was said or typed at the old place.
  place(change) {
    const { across, up } = this.cursor;
    Object.assign(this.cursor, change);
    this.revealed = false;
    this.part("guess-value").value = "";
    show(this.part("guess-result"));
    show(this.part("notice"));
    show(this.part("spoken"));
    this.showStepNumber();
    if (across === this.cursor.across && up === this.cursor.up) this.draw();
    else this.layOut();
  }

  // The address stays as it is, unless it names a step: that one may have to be corrected.
  followAddress() {
    const { step, cursor } = readAddress(this.run);
    this.address.cancel();
    this.stopPlaying();
    if (step === null) this.place(cursor);
    else this.moveToStep(step, cursor);
    this.focusGuess();
  }

  // Playing

  togglePlay() {
    if (this.playing) return this.go({});
    const { times } = this.run;
    const last = times.length - 1;
    this.place({ index: this.cursor.index === last ? 0 : this.cursor.index });
    const began = performance.now();
    const from = times[this.cursor.index];
    const duration = 1000 * Math.min(PLAY_SECONDS, 0.7 * times.length);
    const tick = () => {
      const now = from + (performance.now() - began) / duration;
      const index = times.findLastIndex((time) => time <= now);
      if (index === last || !this.isConnected) return this.move({ index });
      this.playing = requestAnimationFrame(tick);
      if (index !== this.cursor.index) this.place({ index });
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
    const covered = element.getBoundingClientRect().bottom + 8 - this.part("controls").getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered);
  }

  // Drawing

  view() {
    const { run, cursor } = this;
    const frame = run.frames[cursor.index];
    const row = Math.max(0, frame.worked.rows.indexOf(cursor.row));
    return { ...cursor, run, frame, worked: frame.worked, row, hiding: cursor.guessing && !this.revealed };
  }

  showStepNumber() {
    this.part("step").value = this.run.steps[this.cursor.index];
  }

  layOut() {
    const { run, part, cursor } = this;
    this.charts = {
      fit: fitChart(part("fit"), run),
      path: pathChart(part("path"), run, [cursor.across, cursor.up]),
      cost: costChart(part("cost"), run),
    };
    hideCrowdedLabels([...part("events").children]);
    this.tables.forgetLayouts();
    this.draw();
  }

  draw() {
    const { part } = this;
    const view = this.view();
    Object.values(this.charts).forEach((chart) => chart(view));
    show(part("working"), working(view));
    show(part("reading"), view.hiding ? "Work it out, then check." : view.worked.reading);
    show(part("footnote"), footnote(view));
    this.drawControls(view);
    this.tables.draw(view);
  }

  drawControls(view) {
    const { part } = this;
    const { run, worked, phase, row, parameter, index } = view;
    show(part("row"), worked.rows.map((number) => html("option", { value: number }, `row ${number}`)));
    part("row").selectedIndex = row;
    part("row").hidden = phase === "update";
    part("parameter").value = parameter;
    part("parameter").hidden = run.parameters.length <= 2 && (phase === "predict" || phase === "error");
    part("across").value = view.across;
    part("up").value = view.up;
    part("derivation").hidden = phase !== "gradient";
    for (const button of part("phases").children) button.setAttribute("aria-pressed", button.dataset.phase === phase);

    part("model").hidden = !view.modelOpen;
    part("model-button").setAttribute("aria-expanded", view.modelOpen);
    part("guess-first").setAttribute("aria-pressed", view.guessing);
    part("guess").hidden = !view.hiding;
    if (view.hiding) part("guess-value").placeholder = part("guess-value").ariaLabel = `Your guess for ${question(view).name}`;

    part("scrubber").value = run.times[index];
    part("scrubber").style.setProperty("--done", `${run.times[index] * 100}%`);
    part("scrubber").setAttribute("aria-valuetext", `step ${worked.step}`);
  }
}
