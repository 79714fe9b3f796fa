// Records in the browser's localStorage, which is written at once and so outlives a tab that is killed.

const FORMAT = 1;
const SITE = new URL("..", import.meta.url).pathname; // the sites of one host share its storage

// The place of one record.
export class Slot {
  constructor(exercise, name) {
    this.key = `gdlab ${SITE} ${exercise} ${name}`;
  }

  // An exercise's slots whose names begin so, in the order of their names.
  static startingWith(exercise, start) {
    const prefix = new Slot(exercise, start).key;
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const ours = keys.filter((key) => key.startsWith(prefix)).sort();
    return ours.map((key) => new Slot(exercise, start + key.slice(prefix.length)));
  }

  // The record, or null if there is none that this page can read.
  read() {
    const record = this.readAnyFormat();
    return record?.format === FORMAT ? record : null;
  }

  readAnyFormat() {
    return attempt(() => JSON.parse(localStorage.getItem(this.key)));
  }

  // Returns null, or why nothing was written: "newer", "full" or "refused".
  write(record) {
    if (this.readAnyFormat()?.format > FORMAT) return "newer";
    try {
      localStorage.setItem(this.key, JSON.stringify({ ...record, format: FORMAT }));
      return null;
    } catch (error) {
      return error.name === "QuotaExceededError" ? "full" : "refused";
    }
  }

  remove() {
    localStorage.removeItem(this.key);
  }
}

// Calls back whenever another tab may have written. A page that was asleep or in the history hears of no writes.
export function watchStorage(callback) {
  for (const event of ["storage", "pageshow", "focus", "visibilitychange"]) addEventListener(event, callback);
}

// A browser that refuses storage throws even on a read.
function attempt(read) {
  try {
    return read();
  } catch {
    return null;
  }
}
