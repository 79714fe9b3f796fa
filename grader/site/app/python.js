// The page's side of Python, which runs in a worker and answers one request at a time.
//
// Python stops an endless loop by itself. Code that it cannot stop is ended from here, with the whole worker.
// Python cannot speak then, so these few sentences are not its own.

const SPARE_SECONDS = 4; // beyond the time that Python gives the learner's code
const OWN_SECONDS = 60; // for any one piece of gdlab's own work

const NOT_LOADED = "Python could not be loaded.\nCheck your connection, and try again.";
const STUCK = "Your code ran for too long, and was stopped.\nLook for a loop that never ends, or a very large calculation.";
const CRASHED =
  "Python broke down, and has been started again.\nVery deep recursion or a very large array can do that. Your code is as you left it.";

// `state` is "loading", "ready" or "failed", and `message` says why it failed. Each change is a "change" event.
export const status = Object.assign(new EventTarget(), { state: "loading", message: "" });

const waiting = [];
let running = null;
let worker = null;
let watchdog;

// Call a function of grader/browser/requests.py. Whatever goes wrong, the reply is {error}, and the next request works.
export function ask(request, values) {
  return new Promise((resolve, reject) => {
    waiting.push({ request, values: JSON.stringify(values), resolve, reject });
    if (status.state === "failed") start();
    sendNext();
  });
}

// Give up the request that is running, or the first in line, and start Python again for the others.
export function stop() {
  const stopped = running ?? waiting.shift();
  stopped?.reject(Object.assign(new Error("Stopped."), { name: "Stopped" }));
  start();
}

function start() {
  end();
  worker = new Worker(import.meta.resolve("./worker.js"), { type: "module" }); // the import map adds the site's version
  worker.onmessage = ({ data }) => HANDLERS[data.kind](data);
  worker.onerror = () => restart(CRASHED);
  setStatus("loading");
}

function end() {
  if (worker) worker.onmessage = worker.onerror = null;
  worker?.terminate();
  clearTimeout(watchdog);
  worker = running = null;
}

const HANDLERS = {
  ready() {
    setStatus("ready");
    sendNext();
  },
  notLoaded: fail,
  fetching: () => clearTimeout(watchdog), // a slow network is no endless loop
  watch({ seconds }) {
    const isOnlyWarmingUp = status.state === "ready" && !running;
    if (!isOnlyWarmingUp) watch(seconds ? seconds + SPARE_SECONDS : OWN_SECONDS);
  },
  crashed: () => restart(CRASHED),
  reply({ reply, isWornOut }) {
    clearTimeout(watchdog);
    running.resolve(JSON.parse(reply));
    running = null;
    if (isWornOut) start();
    sendNext();
  },
};

function sendNext() {
  if (running || status.state !== "ready" || waiting.length === 0) return;
  running = waiting.shift();
  watch(OWN_SECONDS);
  worker.postMessage({ request: running.request, values: running.values });
}

function watch(seconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => restart(STUCK), seconds * 1000);
}

function restart(error) {
  if (status.state === "loading") return fail(); // another start would end in the same way
  running?.resolve({ error });
  start();
}

function fail() {
  const unanswered = [running, ...waiting.splice(0)];
  end();
  for (const request of unanswered) request?.resolve({ error: NOT_LOADED });
  setStatus("failed", NOT_LOADED);
}

function setStatus(state, message = "") {
  Object.assign(status, { state, message });
  status.dispatchEvent(new Event("change"));
}

start();
