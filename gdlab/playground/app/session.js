// One playground's talk with Python. It keeps one request in flight, and of the changes made meanwhile only the latest.

const REST_MS = 220; // with no change for this long, a drag gets its full verdict
const SLOW_MS = 400;
const MOST_RESTARTS = 3;

const NOT_LOADED = "Python is on its way. The picture will catch up when it has loaded.";
const BUSY = "Working…";

let hasAnswered = false;
let isWarm = false;
let resolveConnected;
const connected = new Promise((resolve) => (resolveConnected = resolve));

// `ask(request, values)` calls Python. Until the page gives it, changes wait.
export function connect(ask) {
  resolveConnected(ask);
}

// Have Python import the playground now, so that the first drag need not wait for that.
export async function warmUp() {
  if (isWarm) return;
  isWarm = true;
  await askThroughRestarts({ settings: "steps=1" });
}

export class Session {
  wanted = null; // what to ask for next
  isAsking = false;
  isDragging = false;
  restTimer = null;

  // `view` is the element, which has showScene, showRefusal and showWait.
  constructor(view, scene, files) {
    this.view = view;
    this.scene = scene;
    this.files = files;
    this.loadedName = null; // of the file that the user loaded, which stays out of the address
  }

  get hasCaughtUp() {
    return this.wanted === null && !this.isAsking;
  }

  // A setting and its text, or a gesture and its numbers. Of changes with the same key, only the last is sent.
  change(name, value, key = name) {
    const { changes } = this.want({});
    changes.delete(key);
    changes.set(key, [name, value]);
    this.send();
  }

  // The same, as part of a drag: the axes hold still, and the verdict is short.
  drag(name, value, key = name) {
    this.isDragging = true;
    this.want({ isQuick: true, holdsFrame: true });
    this.change(name, value, key);
  }

  endDrag() {
    if (!this.isDragging) return;
    this.isDragging = false;
    this.restSoon();
  }

  // Start afresh, from these settings and files.
  open(settings, files) {
    this.wanted = null;
    this.want({ settings, files });
    this.send();
  }

  load(name, base64) {
    this.want({ files: { ...this.sharedFiles, [name]: base64 }, loadedName: name });
    this.change("data", name);
  }

  askForPlayer() {
    this.want({ player: true });
    this.send();
  }

  // The files that an address may hold.
  get sharedFiles() {
    return Object.fromEntries(Object.entries(this.files).filter(([name]) => name !== this.loadedName));
  }

  want(options) {
    clearTimeout(this.restTimer);
    this.restTimer = null;
    this.wanted = { changes: new Map(), ...this.wanted, ...options };
    return this.wanted;
  }

  restSoon() {
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => {
      this.want({ holdsFrame: this.isDragging });
      this.send();
    }, REST_MS);
  }

  async send() {
    while (this.wanted && !this.isAsking) {
      const request = this.wanted;
      this.wanted = null;
      this.isAsking = true;
      const reply = await this.replyTo(request);
      this.isAsking = false;
      this.receive(request, reply);
    }
  }

  async replyTo(request) {
    const values = {
      settings: request.settings ?? this.scene.settings,
      files: request.files ?? this.files,
      changes: [...request.changes.values()],
      frame: request.holdsFrame ? this.scene.frame : null,
      quick: Boolean(request.isQuick),
      player: Boolean(request.player),
    };
    const showWait = () => this.view.showWait(hasAnswered ? BUSY : NOT_LOADED);
    const waitTimer = setTimeout(showWait, hasAnswered ? SLOW_MS : 0);
    const reply = await askThroughRestarts(values);
    clearTimeout(waitTimer);
    this.view.showWait("");
    return reply;
  }

  // A change that is refused leaves the scene as it was.
  receive(request, reply) {
    if (reply.error) {
      this.view.showRefusal(reply.error, request);
      return;
    }
    this.scene = reply;
    if (request.files) this.files = request.files;
    if (request.loadedName) this.loadedName = request.loadedName;
    this.view.showScene(reply, request);
    if (request.isQuick && this.hasCaughtUp) this.restSoon();
  }
}

async function askThroughRestarts(values) {
  const askPython = await connected;
  for (let restarts = 0; ; restarts++) {
    try {
      const reply = await askPython("scene", values);
      hasAnswered = true;
      return reply;
    } catch (error) {
      if (error.name === "Stopped" && restarts < MOST_RESTARTS) continue;
      const lastLine = error.message.trim().split("\n").at(-1);
      return { error: `Python could not draw this (${lastLine}). Try again, or reload the page.` };
    }
  }
}
