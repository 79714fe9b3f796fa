// The bar above the editor: whether the work is saved, Download, Load a file, Start again, and the earlier versions.

import { button, byId, element } from "./elements.js";

const NOT_SAVED = {
  full: "Your work is not being saved, because this browser’s storage is full.",
  refused: "Your work is not being saved, because this browser does not let the site store anything.",
  newer: "Your work here is not being saved, because a newer version of the site has saved this exercise. Reload to get that.",
};
const DOWNLOAD_IT = "Download your code before you leave this page.";
const NEW_STARTER = "This exercise’s starter has changed since you began. Your code is as you left it. If you take the new starter, yours is kept under Earlier versions.";
const CLASH = "This exercise was changed in another tab, and that code is shown here now. What you had here is under Earlier versions.";
const NO_COPY = "This browser cannot keep a copy of your code. To keep it, choose Cancel and then Download.\n\nReplace it anyway?";

export class FileBar {
  // `load` is given the file that the learner chooses.
  constructor(work, notices, load) {
    this.work = work;
    this.notices = notices;
    byId("download").onclick = () => this.download();
    byId("load").onclick = () => byId("file").click();
    byId("file").onchange = ({ target }) => {
      const [file] = target.files;
      target.value = ""; // so that the same file can be chosen again
      if (file) load(file);
    };
    byId("start-again").onclick = () => this.startAgain();
    byId("earlier").onclick = () => this.showEarlierVersions();
    byId("close-earlier").onclick = () => byId("earlier-dialog").close();

    work.addEventListener("change", () => this.showWhetherSaved());
    work.addEventListener("clash", () => {
      notices.show("clash", CLASH);
      this.offerEarlierVersions();
    });
    addEventListener("beforeunload", (event) => work.problem && work.isEditedHere && event.preventDefault());
    this.showWhetherSaved();
    this.offerEarlierVersions();
    if (work.hasOldStarter) this.offerNewStarter();
  }

  showWhetherSaved() {
    const { problem, stamp } = this.work;
    byId("saved").textContent = problem ? "Not saved" : stamp ? "Saved" : "";
    if (problem) this.notices.show("unsaved", `${NOT_SAVED[problem]} ${DOWNLOAD_IT}`, { Download: () => this.download() });
    else this.notices.hide("unsaved");
  }

  offerEarlierVersions() {
    byId("earlier").hidden = !this.work.earlierSlots().length;
  }

  offerNewStarter() {
    this.notices.show("starter", NEW_STARTER, {
      "Take the new starter": () => this.startAgain(),
      "Keep my code": () => this.work.stayWithOldStarter(),
    });
  }

  download() {
    const address = URL.createObjectURL(new Blob([this.work.code], { type: "text/x-python" }));
    element("a", { href: address, download: `${this.work.exercise}.py` }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000); // Safari first asks whether to download
    this.showWhetherSaved();
  }

  startAgain() {
    this.replace(this.work.starter, "This is the starter.");
    if (!this.work.hasOldStarter) this.notices.hide("starter");
  }

  // Put other code in place of the learner's, and say what it is.
  replace(code, description) {
    const { work, notices } = this;
    const previous = work.code;
    const isWorthKeeping = previous !== code && previous !== work.starter;
    const isKept = isWorthKeeping && work.keepCopy();
    if (isWorthKeeping && !isKept && !confirm(NO_COPY)) return;
    work.replace(code);
    this.offerEarlierVersions();

    notices.hide("replaced");
    if (!isKept) return notices.show("replaced", description);
    const undo = () => this.replace(previous, "Your code is back.");
    notices.show("replaced", `${description} What you had is under Earlier versions.`, { Undo: undo, OK() {} });
  }

  showEarlierVersions() {
    const rows = this.work.earlierVersions().map(({ code, time }) => {
      const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const restore = () => {
        byId("earlier-dialog").close();
        this.replace(code, `This is your code from ${when}.`);
      };
      const heading = element("div", { className: "heading" }, element("b", {}, when), button("Restore", restore));
      return element("li", {}, heading, element("pre", { tabIndex: 0 }, code));
    });
    byId("earlier-list").replaceChildren(...rows);
    byId("earlier-dialog").showModal();
  }
}
