// The learner's code for one exercise: saved at each change, shared with other tabs, and never replaced without a copy.
//
// Each save has a new `stamp`. It also has the `base` that its tab began from, which is the stamp of the last save
// that the tab read. So a tab can tell whether another's save goes on from its own, or was made without seeing it.

import { Slot, watchStorage } from "./storage.js";

export const MOST_CHARACTERS = 200_000; // a browser stores about five million for a whole host
const MOST_EARLIER = 20;

// Tells of a "change" in any field, and of a "clash" when this tab's text gave way to another's.
export class Work extends EventTarget {
  stamp = null;
  base = null;
  isEditedHere = false;
  problem = null; // why the code is not saved, in a word of `Slot.write`

  constructor(exercise, starter) {
    super();
    this.exercise = exercise;
    this.starter = starter;
    this.code = starter;
    this.begunFrom = starter; // an earlier version of the site may have had another starter
    this.slot = new Slot(exercise, "work");

    const saved = this.slot.read();
    if (saved) this.take(saved);
    if (this.code === this.begunFrom) this.code = this.begunFrom = starter; // nothing of the learner's is in it
    if (!saved) this.problem = this.tryStorage();
    watchStorage(() => this.followOtherTabs());
  }

  get hasOldStarter() {
    return this.begunFrom !== this.starter;
  }

  // So that the learner hears before typing, if nothing can be saved.
  tryStorage() {
    if (this.slot.readAnyFormat()?.format) return "newer";
    return new Slot(this.exercise, "trial").write({});
  }

  edit(code) {
    this.code = code;
    this.isEditedHere = true;
    this.problem = "unsaved";
    if (!this.followOtherTabs()) this.save();
  }

  // Put other code in place of the learner's. Call `keepCopy` first.
  replace(code) {
    if (code === this.starter) this.begunFrom = code;
    this.edit(code);
  }

  stayWithOldStarter() {
    this.begunFrom = this.starter;
    this.edit(this.code);
  }

  save() {
    const stamp = newStamp();
    this.problem = this.slot.write({ code: this.code, begunFrom: this.begunFrom, stamp, base: this.base });
    if (!this.problem) this.stamp = stamp;
    this.dispatchEvent(new Event("change"));
  }

  // Take what another tab has saved since this one last looked. Returns whether there was any such save.
  followOtherTabs() {
    const saved = this.slot.read();
    if (!saved || saved.stamp === this.stamp) return false;
    const goesOnFromOurs = !this.problem && saved.base === this.stamp;
    const clashes = this.isEditedHere && !goesOnFromOurs && saved.code !== this.code;
    if (clashes && !this.keepCopy()) {
      this.problem = "full"; // each tab keeps its own text
    } else {
      this.take(saved);
      if (clashes) this.dispatchEvent(new Event("clash"));
    }
    this.dispatchEvent(new Event("change"));
    return true;
  }

  take({ code, begunFrom, stamp }) {
    Object.assign(this, { code, begunFrom, stamp, base: stamp, isEditedHere: false, problem: null });
  }

  // Add the code to the earlier versions. Returns whether that could be done.
  keepCopy() {
    const older = this.earlierSlots();
    // Each has a slot of its own, so two tabs cannot write over each other's.
    const slot = new Slot(this.exercise, `earlier ${newStamp()}`);
    if (slot.write({ code: this.code, time: Date.now() })) return false;
    const repeats = older.filter((other) => other.read()?.code === this.code);
    const distinct = older.filter((other) => !repeats.includes(other));
    for (const spare of [...repeats, ...distinct.slice(MOST_EARLIER - 1)]) spare.remove();
    return true;
  }

  // Each is {code, time}, the newest first.
  earlierVersions() {
    return this.earlierSlots().flatMap((slot) => slot.read() ?? []);
  }

  earlierSlots() {
    return Slot.startingWith(this.exercise, "earlier ").reverse();
  }
}

// Stamps sort by time, and no two tabs make the same.
function newStamp() {
  return `${Date.now()}-${Math.random().toString(36).slice(2)}`;
}
