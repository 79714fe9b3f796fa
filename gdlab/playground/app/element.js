// <gdlab-playground>. It draws the scenes that Python sends, and passes on what the user does: see scene.py.

import { fragmentFor, readAddress, writeAddress } from "./address.js";
import { Controls, arrange } from "./controls.js";
import { PANELS } from "./panels.js";
import { html, show, spaced } from "./player/dom.js";
import { Session, warmUp } from "./session.js";

export { connect } from "./session.js";

const WHOLE_PAGE = "playground.html";
const STYLE_SHEETS = ["player/player.css", "playground.css"];
const DATA_CONTROLS = ["data", "target", "features", "model"];

const TEMPLATE = `
<div id="frame" role="group" aria-label="Playground" hidden>
  <div id="panels"></div>
  <p id="invitation"></p>
  <div id="dock">
    <div id="notices">
      <p id="wait" role="status"></p>
      <p id="message" role="alert"></p>
    </div>
    <div id="rate"></div>
  </div>
  <div id="settings-grid" class="controls"></div>
  <div id="outcome">
    <p id="words" role="status"></p>
    <p id="pinned" class="key other"></p>
  </div>
  <div id="actions">
    <button id="suggestion"></button>
    <button id="show-best">Show the best line</button>
    <button id="pin">Pin this run</button>
    <button id="unpin">Unpin</button>
    <button id="step-through">Step through it</button>
    <button id="reset">Reset</button>
    <a id="whole-page">Open in the playground</a>
  </div>
  <div id="source">
    <div id="data-grid" class="controls"></div>
    <p id="loading"><button id="load">Load a CSV</button> <span id="limits"></span></p>
    <input id="file" type="file" hidden>
  </div>
  <ul id="remarks"></ul>
  <dialog id="dialog" aria-label="This run, step by step">
    <button id="close">Close</button>
    <div id="player"></div>
  </dialog>
</div>`;

// The link has this module's own query, by which a site tells its versions apart.
function styleLink(name) {
  const href = new URL(name + new URL(import.meta.url).search, import.meta.url);
  return html("link", { rel: "stylesheet", href });
}

function whenLoaded(link) {
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

// What can be dragged, which a chart does not show by itself.
function invitation({ fit, path }, isByHand) {
  const line = isByHand ? "Drag the two handles to bring the cost down." : "Drag the green line to start elsewhere.";
  const start = isByHand ? "Each point on the contours is a line." : "Click the contours to choose a start.";
  return spaced(fit?.handles && line, path?.hasMovableStart && start, fit?.hasMovablePoints && "Drag a data point.");
}

function groupOf({ name }) {
  if (name === "alpha") return "rate";
  return DATA_CONTROLS.includes(name) ? "data" : "run";
}

// With no run there are fewer controls. The others keep their places, so that a slider in hand does not jump.
function withIdleControls(controls, earlier) {
  const places = earlier.filter((record) => groupOf(record) !== "data");
  const kept = places.map((old) => controls.find(({ name }) => name === old.name) ?? { ...old, isIdle: true });
  return [...kept, ...controls.filter((record) => !kept.includes(record))];
}

class Playground extends HTMLElement {
  panels = new Map();

  async connectedCallback() {
    if (this.shadowRoot) return;
    this.opening = JSON.parse(this.dataset.opening);
    this.isWholePage = this.hasAttribute("whole-page");
    this.session = new Session(this, this.opening.scene, this.opening.files);
    const links = STYLE_SHEETS.map(styleLink);
    this.attachShadow({ mode: "open" }).innerHTML = TEMPLATE;
    this.shadowRoot.prepend(...links);
    await Promise.all(links.map(whenLoaded));

    const controlsIn = (id) => new Controls(this.part(id), this.session);
    this.controls = { rate: controlsIn("rate"), run: controlsIn("settings-grid"), data: controlsIn("data-grid") };
    this.part("frame").hidden = false;
    this.draw(this.opening.scene);
    this.listen();
    if (this.isWholePage) {
      this.followAddress();
      warmUp();
    }
    this.toggleAttribute("ready", true);
  }

  part = (id) => this.shadowRoot.getElementById(id);

  listen() {
    const { part, session } = this;
    const actions = {
      suggestion: () => this.trySuggestion(),
      "show-best": () => session.change("show-best", []),
      pin: () => session.change("pin-run", []),
      unpin: () => this.unpin(),
      "step-through": () => session.askForPlayer(),
      reset: () => this.reset(),
      load: () => part("file").click(),
      close: () => part("dialog").close(),
    };
    for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);
    part("file").addEventListener("change", () => this.loadFile());
    part("dialog").addEventListener("close", () => part("player").replaceChildren());
    for (const type of ["focusin", "focusout"]) part("panels").addEventListener(type, () => this.drawCharts());
    for (const type of ["pointerenter", "focusin"]) this.addEventListener(type, warmUp);
    new ResizeObserver(() => this.drawCharts()).observe(part("panels"));
    if (this.isWholePage) addEventListener("hashchange", () => this.followAddress());
  }

  // What the user does. A button that is about to go hands the focus on.

  trySuggestion() {
    this.part("alpha").focus({ preventScroll: true });
    this.session.change("alpha", this.session.scene.reading.suggested_alpha);
  }

  unpin() {
    this.part("pin").focus({ preventScroll: true });
    this.session.change("pin", "");
  }

  // A lesson's playground goes back to how it opened. The whole page keeps its data.
  reset() {
    if (this.isWholePage) this.session.change("reset", []);
    else this.session.open(this.opening.scene.settings, this.opening.files);
  }

  followAddress() {
    const address = readAddress();
    if (!address) return;
    this.part("frame").classList.add("stale"); // it is not yet the scene that the address names
    this.session.open(address.settings, { ...this.session.files, ...address.files });
  }

  async loadFile() {
    const input = this.part("file");
    const [file] = input.files;
    if (!file) return;
    try {
      // One byte past the limit is enough for Python to refuse it.
      this.session.load(file.name, await base64Of(file.slice(0, this.session.scene.most_bytes + 1)));
    } catch {
      this.showMessage(`${file.name} could not be read. Choose it again.`);
    }
    input.value = ""; // so that the same file can be chosen again
  }

  // What the session calls

  showWait(text) {
    show(this.part("wait"), text);
  }

  showMessage(text) {
    show(this.part("message"), text);
    if (text && !this.session.isDragging) this.part("message").scrollIntoView({ block: "nearest" });
  }

  showRefusal(text, request) {
    const isAddress = this.isWholePage && request.settings !== undefined;
    this.draw(this.session.scene);
    this.showMessage(isAddress ? `This address cannot be used. ${text}` : text);
  }

  showScene(scene, request) {
    const words = this.part("words");
    words.style.minHeight = request.isQuick ? `${words.offsetHeight}px` : ""; // or what is below would jump about
    words.setAttribute("aria-busy", Boolean(request.isQuick));
    this.draw(scene);
    if (scene.problem || request.changes.size || request.files) this.showMessage(scene.problem);
    if (this.isWholePage && !request.isQuick) writeAddress(fragmentFor(scene.settings, this.session.sharedFiles));
    if (scene.player) this.openPlayer(scene.player);
    this.dispatchEvent(new CustomEvent("scene", { detail: scene }));
  }

  // A script that comes with the HTML does not run. The same script is in player.js.
  async openPlayer(playerHtml) {
    await import("./player.js");
    if (!this.part("dialog").open) this.part("dialog").showModal();
    this.part("player").innerHTML = playerHtml;
  }

  // Drawing

  draw(scene) {
    // With no run to draw, the last charts stay, faded.
    if (!scene.problem) this.drawn = scene;
    this.part("frame").classList.toggle("stale", Boolean(scene.problem));
    this.part("panels").inert = Boolean(scene.problem);
    this.drawCharts();
    this.drawWords(scene);
    this.drawActions(scene);
    if (this.session.hasCaughtUp) this.drawControls(scene);
  }

  get isByHand() {
    return this.drawn.reading.status === "by-hand";
  }

  drawCharts() {
    const { charts } = this.drawn;
    const names = Object.keys(charts);
    for (const name of names) {
      if (!this.panels.has(name)) this.panels.set(name, new PANELS[name](this.session));
    }
    const holder = this.part("panels");
    holder.dataset.count = names.length;
    holder.classList.toggle("by-hand", this.isByHand);
    arrange(holder, names.map((name) => this.panels.get(name).element));
    const state = { isByHand: this.isByHand, isStartInHand: this.shadowRoot.activeElement?.matches(".start") };
    for (const name of names) this.panels.get(name).draw(charts[name], state);
  }

  drawWords({ reading, run_labels: labels, notes, file_limits: limits }) {
    const { part } = this;
    show(part("invitation"), invitation(this.drawn.charts, this.isByHand));
    show(part("words"), reading && [html("b", { class: reading.status }, reading.headline), ` ${reading.text}`]);
    show(part("pinned"), labels.length > 1 && `╌ ${labels[1]}`);
    show(part("remarks"), notes.map((note) => html("li", {}, note)));
    show(part("limits"), `Up to ${limits}. It stays in this browser and out of the address, so a link will not carry it.`);
  }

  drawActions({ reading, offers, run_labels: labels, whole_page_settings: settings }) {
    const { part } = this;
    const hasRun = Boolean(reading) && !this.isByHand;
    const isShown = {
      suggestion: reading?.suggested_alpha,
      "show-best": reading && this.isByHand,
      pin: hasRun && offers.includes("pin"),
      unpin: offers.includes("pin") && labels.length > 1,
      "step-through": hasRun && offers.includes("player"),
      reset: this.isWholePage || !offers.includes("none"),
      "whole-page": reading && !this.isWholePage,
      loading: offers.includes("data"),
    };
    for (const [id, shown] of Object.entries(isShown)) part(id).hidden = !shown;
    show(part("suggestion"), `Try α = ${reading?.suggested_alpha}`);
    part("whole-page").href = WHOLE_PAGE + fragmentFor(settings, this.session.sharedFiles);
  }

  drawControls(scene) {
    const records = scene.problem ? withIdleControls(scene.controls, this.drawn.controls) : scene.controls;
    for (const [group, controls] of Object.entries(this.controls)) {
      controls.show(records.filter((record) => groupOf(record) === group));
    }
  }
}

customElements.define("gdlab-playground", Playground);
