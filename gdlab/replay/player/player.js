// The player: one cursor (step, phase, row, parameter), which every panel draws and every control moves.

import { costChart, fitChart, pathChart } from "./charts.js";
import { clamp, classes, html, nearest, present, show, symbols, typeset } from "./dom.js";
import { answer, footnote, parameterTable, rowTable, working } from "./worked.js";

const PLAY_SECONDS = 12;
const GOOD_GUESS = 0.02;

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

export class Player extends HTMLElement {
  async connectedCallback() {
    if (this.started) return;
    this.started = true;
    this.run = await unpack(this.dataset.recording);
    this.attachShadow({ mode: "open" }).innerHTML = Player.template;
    this.wholePage = this.hasAttribute("whole-page");
    this.steps = this.run.frames.map((frame) => frame.worked.step);
    this.cursor = {
      index: this.steps.indexOf(this.run.opening.step),
      phase: this.run.opening.phase,
      row: this.run.opening.row,
      parameter: this.run.opening.parameter,
    };
    this.describe();
    this.listen();
    this.layOut();
    if (this.wholePage) this.followLink();
    const sizes = new ResizeObserver(() => this.layOut());
    sizes.observe(this.part("fit"));
    this.toggleAttribute("ready", true);
  }

  part = (id) => this.shadowRoot.getElementById(id);

  // What holds for the whole run.
  describe() {
    const { run, part } = this;
    const { comparison, path } = run;
    const options = (names) => names.map((name, value) => html("option", { value }, name));
    const status = run.status[0].toUpperCase() + run.status.slice(1).replace("-", " ") + ". ";
    const key = (look, text) => html("span", { class: `key ${look}` }, text);
    show(part("name"), run.name);
    show(part("settings"), run.settings.join(" · "));
    if (comparison) {
      const lead = comparison.same ? `The same as ${comparison.name}. ` : `Differs from ${comparison.name}. `;
      show(part("verdict"), html("b", { class: comparison.same ? "converged" : "differs" }, lead), comparison.message);
    } else {
      show(part("verdict"), html("b", { class: run.status }, status), run.verdict);
    }
    const slice = run.parameters.length > 2 && "The contours hold the other parameters at their best values, and the path is projected onto them.";
    const notes = [comparison && status + run.verdict, ...run.notes, slice];
    part("notes").append(...present(notes).map((note) => html("p", {}, note)));

    show(part("fit-note"), key("predict", "● prediction"), key("plain", run.fit.perfect ? "○ actual" : "● actual"), key("error", "│ error"), run.fit.sample);
    show(part("path-note"), slice ? ["a slice", html("span", { class: "extra" }, " through ★, the best θ")] : "★ the best θ");
    part("path-note").title = slice || "";
    show(part("cost-note"), comparison ? [key("error", "— this run"), key("other", `- - ${comparison.name}`)] : "before each update, on a log scale");
    part("pair").hidden = !slice;
    ["across", "up"].forEach((id, side) => {
      show(part(id), options(path.axes.map((axis) => axis.label)));
      part(id).value = path.pair[side];
    });
    show(part("parameter"), options(run.parameters));
    show(part("phases"), run.phases.map((phase, i) => html("button", { class: phase, "data-phase": phase }, html("span", {}, String(i + 1)), phase)));
    part("derivation").append(...present(run.derivation.map(([formula, reason]) => [html("p", { class: "formula" }, symbols(formula)), html("small", {}, reason)])));
    show(part("events"), run.events.map((event) => this.mark(event)));
    show(part("length"), `of ${run.length.toLocaleString("en")}`);
    part("step").max = this.steps.at(-1);

    // Notebooks say that they are dark in ways of their own.
    if (document.body.matches('[data-jp-theme-light="false"], .vscode-dark')) part("frame").style.colorScheme = "dark";
  }

  mark({ step, kind, label }) {
    const index = this.steps.indexOf(step);
    const time = this.run.times[index];
    const title = `${label}, at step ${step}`;
    const button = html("button", { class: classes(kind, time > 0.6 && "late"), title, "aria-label": title, "data-index": index }, html("span", {}, label));
    button.style.left = `${time * 100}%`;
    return button;
  }

  listen() {
    const { part } = this;
    const clicks = {
      first: () => this.go({ index: 0 }),
      back: () => this.stepBy(-1),
      forward: () => this.stepBy(1),
      last: () => this.stepBy(Infinity),
      play: () => this.togglePlay(),
      theme: () => this.toggleTheme(),
      "help-button": () => this.toggleHelp(),
      "guess-first": () => this.toggleGuessing(),
    };
    for (const [id, action] of Object.entries(clicks)) part(id).onclick = action;
    part("frame").addEventListener("click", (event) => this.select(event.target.closest("[data-phase], [data-row], [data-index]")));
    part("scrubber").oninput = ({ target }) => this.go({ index: nearest(this.run.times, +target.value) });
    part("step").onchange = ({ target }) => this.goToStep(target.value);
    part("row").onchange = ({ target }) => this.go({ row: +target.value });
    part("parameter").onchange = ({ target }) => this.go({ parameter: +target.value });
    part("across").onchange = part("up").onchange = () => this.layOut();
    part("guess").onsubmit = (event) => this.checkGuess(event);
    part("cost").onpointerdown = part("cost").onpointermove = (event) => {
      if (event.buttons === 1) this.go({ index: this.charts.cost.indexAt(event.clientX) });
    };
    (this.wholePage ? document : this).addEventListener("keydown", (event) => this.press(event));
    if (this.wholePage) addEventListener("hashchange", () => this.followLink());
  }

  select(element) {
    if (!element) return;
    const { phase = this.cursor.phase, index, row, parameter } = element.dataset;
    const numbers = Object.entries({ index, row, parameter }).filter(([, value]) => value !== undefined);
    this.go({ phase, ...Object.fromEntries(numbers.map(([name, value]) => [name, +value])) });
  }

  press(event) {
    const [target] = event.composedPath();
    if (event.key === "Enter" && target.matches("input")) return this.enter(event, target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, input:not([type=range])")) return;
    if (event.key === " " && target.matches("button, summary")) return;
    const far = event.shiftKey ? 10 : 1;
    const action = {
      ArrowRight: () => this.stepBy(far),
      ArrowLeft: () => this.stepBy(-far),
      ArrowDown: () => this.phaseBy(1),
      ArrowUp: () => this.phaseBy(-1),
      Home: () => this.go({ index: 0 }),
      End: () => this.stepBy(Infinity),
      " ": () => this.togglePlay(),
      n: () => this.eventBy(1),
      N: () => this.eventBy(-1),
      g: () => this.part("step").select(),
      "]": () => this.parameterBy(1),
      "[": () => this.parameterBy(-1),
      ".": () => this.rowBy(1),
      ",": () => this.rowBy(-1),
      "?": () => this.toggleHelp(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  // Leaving the step's box commits it, and gives the arrow keys back to the player.
  enter(event, input) {
    event.preventDefault();
    event.stopPropagation();
    if (input.form) input.form.requestSubmit();
    else this.part("frame").focus({ preventScroll: true });
  }

  // Moving the cursor

  stepBy(count) {
    this.go({ index: clamp(this.cursor.index + count, 0, this.steps.length - 1) });
  }

  // Past the last phase of one step lies the first phase of the next.
  phaseBy(count) {
    const { phases } = this.run;
    const place = clamp(this.cursor.index * phases.length + phases.indexOf(this.cursor.phase) + count, 0, this.steps.length * phases.length - 1);
    this.go({ index: Math.floor(place / phases.length), phase: phases[place % phases.length] });
  }

  eventBy(direction) {
    const ahead = this.run.events.filter(({ step }) => Math.sign(step - this.steps[this.cursor.index]) === direction);
    if (ahead.length) this.goToStep(ahead.at(direction > 0 ? 0 : -1).step);
  }

  parameterBy(count) {
    this.go({ parameter: clamp(this.cursor.parameter + count, 0, this.run.parameters.length - 1) });
  }

  rowBy(count) {
    const { worked, row } = this.view();
    this.go({ row: worked.rows[clamp(row + count, 0, worked.rows.length - 1)] });
  }

  goToStep(wanted, rest = {}) {
    const step = Number.parseInt(wanted);
    const index = Number.isNaN(step) ? this.cursor.index : nearest(this.steps, clamp(step, 0, this.steps.at(-1)));
    this.go({ index, ...rest });
    if (step !== this.steps[index] && step >= 0 && step < this.run.length) {
      const notice = `Step ${step} is not in this page, so this is the nearest. To see it: gdlab replay TRACE --step ${step}`;
      show(this.part("footnote"), notice);
      show(this.part("spoken"), notice);
    }
  }

  // A move by hand: it stops the play, is spoken, and goes into the address.
  go(change) {
    this.pause();
    Object.assign(this.cursor, change);
    this.revealed = false;
    show(this.part("guess-result"));
    this.draw();
    const { worked, phase, hiding } = this.view();
    const sums = [...this.part("working").querySelectorAll("dd")].at(-1).textContent;
    show(this.part("spoken"), `Step ${worked.step}, ${phase}. ${sums}. ${hiding ? "" : worked.reading}`);
    if (this.wholePage) this.writeLink();
  }

  followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    if (!link.has("step")) return;
    const { phases, parameters } = this.run;
    this.goToStep(link.get("step"), {
      phase: phases.includes(link.get("phase")) ? link.get("phase") : this.cursor.phase,
      row: Number.parseInt(link.get("row")) || 1,
      parameter: clamp(Number.parseInt(link.get("parameter") ?? this.cursor.parameter) || 0, 0, parameters.length - 1),
    });
  }

  // Browsers limit how often the address may change, so wait for the cursor to rest.
  writeLink() {
    const { index, phase, row, parameter } = this.cursor;
    const link = "#" + new URLSearchParams({ step: this.steps[index], phase, row, parameter });
    const write = () => history.replaceState(null, "", location.href.split("#")[0] + link);
    const now = performance.now();
    this.burst = now - this.linkedAt < 400 ? this.burst + 1 : 0;
    this.linkedAt = now;
    clearTimeout(this.linking);
    if (this.burst < 20) write();
    else this.linking = setTimeout(write, 150);
  }

  // Playing

  togglePlay() {
    if (this.playing) return this.go({});
    const { times } = this.run;
    if (this.cursor.index === times.length - 1) this.cursor.index = 0;
    const [began, from] = [performance.now(), times[this.cursor.index]];
    const duration = 1000 * Math.min(PLAY_SECONDS, 0.7 * times.length);
    const tick = () => {
      const index = times.findLastIndex((time) => time <= from + (performance.now() - began) / duration);
      if (index === times.length - 1 || !this.isConnected) return this.go({ index });
      this.playing = requestAnimationFrame(tick);
      if (index === this.cursor.index) return;
      this.cursor.index = index;
      this.draw();
    };
    show(this.part("play"), "Pause");
    this.draw();
    tick();
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    show(this.part("play"), "Play");
  }

  // The switches

  toggleTheme() {
    const frame = this.part("frame");
    const dark = Number.parseInt(getComputedStyle(frame).backgroundColor.slice("rgb(".length)) < 128;
    frame.style.colorScheme = dark ? "light" : "dark";
  }

  toggleHelp() {
    this.part("help").hidden = !this.part("help").hidden;
    this.part("help-button").setAttribute("aria-expanded", !this.part("help").hidden);
  }

  toggleGuessing() {
    this.guessing = !this.guessing;
    this.part("guess-first").setAttribute("aria-pressed", this.guessing);
    this.go({});
  }

  checkGuess(event) {
    event.preventDefault();
    const input = this.part("guess-value");
    const typed = input.value.trim();
    const guess = Number(typed.replace("−", "-").replace(",", "."));
    if (typed && Number.isNaN(guess)) return show(this.part("guess-result"), "Type a number, or nothing to see the answer.");
    const right = answer(this.view());
    const near = (value) => Math.abs(value - right) <= GOOD_GUESS * Math.abs(right);
    const remark = !typed ? "" : near(guess) ? "Yes. " : near(-guess) ? "The right size, with the wrong sign. " : `Not ${typed}. `;
    show(this.part("guess-result"), `${remark}It is ${typeset(right)}.`);
    input.value = "";
    this.revealed = true;
    this.draw();
    this.part("frame").focus({ preventScroll: true });
  }

  // Drawing

  view() {
    const { run, cursor } = this;
    const frame = run.frames[cursor.index];
    const row = Math.max(0, frame.worked.rows.indexOf(cursor.row));
    return { ...cursor, run, frame, worked: frame.worked, row, room: this.rooms[0], hiding: Boolean(this.guessing && !this.revealed) };
  }

  layOut() {
    const { run, part } = this;
    this.rooms = ["all", "one feature", "least"];
    this.charts = {
      fit: fitChart(part("fit"), run),
      path: pathChart(part("path"), run, [+part("across").value, +part("up").value]),
      cost: costChart(part("cost"), run),
    };
    // An event's label gives way where it would cover another event.
    const marks = [...part("events").children];
    marks.forEach((mark) => mark.classList.remove("crowded"));
    for (const mark of marks.toReversed()) {
      const box = mark.getBoundingClientRect();
      const others = marks.filter((other) => other !== mark).map((other) => other.getBoundingClientRect());
      const crowded = others.some((other) => other.left < box.right && box.left < other.right);
      mark.classList.toggle("crowded", crowded && !mark.matches(".difference"));
    }
    this.draw();
  }

  draw() {
    const { part } = this;
    const view = this.view();
    const { worked, phase, row, parameter, index, hiding } = view;
    Object.values(this.charts).forEach((chart) => chart(view));
    show(part("parameters"), parameterTable(view));
    show(part("working"), working(view));
    show(part("reading"), hiding ? "Work it out, then check." : worked.reading);
    show(part("footnote"), footnote(view));
    show(part("row"), worked.rows.map((number) => html("option", { value: number }, `row ${number}`)));
    part("row").selectedIndex = row;
    part("row").hidden = phase === "update";
    part("parameter").value = parameter;
    part("parameter").hidden = this.run.parameters.length <= 2 && (phase === "predict" || phase === "error");
    part("guess").hidden = !hiding;
    part("derivation").hidden = phase !== "gradient";
    for (const button of part("phases").children) button.setAttribute("aria-pressed", button.dataset.phase === phase);
    part("step").value = worked.step;
    part("scrubber").value = this.run.times[index];
    part("scrubber").style.setProperty("--done", `${this.run.times[index] * 100}%`);
    part("scrubber").setAttribute("aria-valuetext", `step ${worked.step}`);
    this.drawRows();
    if (parameter !== this.scrolledTo) this.scrollToParameter(parameter);
  }

  // Columns give way until the table fits. They stay away until the next layout, so as not to flicker.
  drawRows() {
    const table = this.part("rows");
    show(table, rowTable(this.view()));
    if (this.rooms.length > 1 && table.offsetWidth > table.parentElement.clientWidth + 1) {
      this.rooms.shift();
      this.drawRows();
    }
  }

  scrollToParameter(parameter) {
    const table = this.part("parameters");
    const [box, { offsetTop, offsetHeight }] = [table.parentElement, table.tBodies[0].rows[parameter]];
    box.scrollTop = clamp(box.scrollTop, offsetTop + offsetHeight - box.clientHeight, offsetTop - table.tHead.offsetHeight);
    this.scrolledTo = parameter;
  }
}
