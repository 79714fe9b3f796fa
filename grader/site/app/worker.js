// Python, away from the page. python.js is its other side. All that it loads is the site's own.

import { loadPyodide } from "../python/pyodide.mjs";

const FOLDER = new URL("../python/", import.meta.url);
const MOST_MEMORY = 2 ** 30; // in bytes. Past this Python gets a MemoryError, before the browser closes the tab
const WORN_OUT_MEMORY = MOST_MEMORY / 2; // memory is never given back, so a worker that has this much is replaced
const WASM_PAGE = 2 ** 16;
const ALARM_MS = 1000;
const IDLE_MS = 500; // with no request for so long, there is time to warm up

const fetchFromSite = fetch.bind(self);

let python, requests, warmUpSteps, idleTimer;
let memory = 0;
let algebra; // a promise of SymPy, which comes after the rest
let hasAlgebra = false;
let wantedAlgebra = false;

async function download(name) {
  const address = new URL(name + location.search, FOLDER); // with the page's version of the site
  const response = await fetchFromSite(address, { cache: "no-cache" }); // a stale copy may not suit the page
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

function unpack(zip) {
  const [extractDir] = python.pyimport("site").getsitepackages();
  python.unpackArchive(zip, "zip", { extractDir });
}

function limitMemory() {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    const size = this.buffer.byteLength + pages * WASM_PAGE;
    if (size > MOST_MEMORY) throw new RangeError("Out of memory");
    memory = size;
    return grow.call(this, pages);
  };
}

async function downloadAll(names) {
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await download(name)])));
}

// Pyodide gets its files from here, and has no network. By itself, it waits for ever for a download that failed.
async function loadPython() {
  const files = await downloadAll(["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]);
  self.fetch = async (url) => {
    const name = String(url).replace(FOLDER.href, "");
    if (!files[name]) throw new TypeError("Python has no network here.");
    const response = new Response(files[name], { headers: { "Content-Type": "application/wasm" } });
    delete files[name];
    return response;
  };
  watch(); // it also waits for ever on a file that is damaged
  return loadPyodide({ env: { PYTHONHASHSEED: "0" } });
}

async function start() {
  limitMemory();
  let zips;
  [python, zips] = await Promise.all([
    loadPython().finally(() => postMessage({ kind: "fetching" })),
    downloadAll(["libraries.zip", "gdlab.zip", "exercises.zip"]),
  ]);
  Object.values(zips).forEach(unpack);
  python.pyimport("grader.browser.host").connect(watch, soundAlarms, wantAlgebra);
  requests = python.pyimport("grader.browser.requests");
  algebra = download("algebra.zip").catch(() => null);
}

function watch(seconds) {
  postMessage({ kind: "watch", seconds });
}

// Send Python this signal now and then, or with 0 no more. It keeps reading entry 0 of a buffer, even inside NumPy.
function soundAlarms(signal) {
  let due = Date.now() + ALARM_MS;
  const buffer = {
    get 0() {
      if (Date.now() < due) return 0;
      due = Date.now() + ALARM_MS;
      return signal;
    },
    set 0(cleared) {},
  };
  python.setInterruptBuffer(signal ? buffer : undefined);
}

function wantAlgebra() {
  wantedAlgebra = !hasAlgebra;
  return hasAlgebra;
}

// Put SymPy in place, if it can be had. A download that failed is tried again.
async function addAlgebra() {
  const zip = (await algebra) ?? (await download("algebra.zip"));
  if (hasAlgebra) return;
  unpack(zip);
  python.runPython("import importlib; importlib.invalidate_caches()");
  hasAlgebra = true;
}

async function answer({ request, values }) {
  wantedAlgebra = false;
  try {
    const reply = requests.answer(request, values);
    if (!wantedAlgebra) return { kind: "reply", reply, isWornOut: memory > WORN_OUT_MEMORY };
  } catch (error) {
    if (!wantedAlgebra) {
      console.error(error);
      return { kind: "crashed" };
    }
  }
  postMessage({ kind: "fetching" });
  try {
    await addAlgebra();
  } catch {
    return { kind: "notLoaded" };
  }
  watch();
  return answer({ request, values });
}

async function warmUp() {
  const { done, value: needsAlgebra } = warmUpSteps.next();
  if (needsAlgebra) await addAlgebra();
  if (!done) warmUpAfter(0);
}

function warmUpAfter(milliseconds) {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => warmUp().catch(() => {}), milliseconds); // a request will meet the fault, and report it
}

// Each request may leave something new to prepare, so the steps begin again. Those that are done take no time.
function warmUpWhenIdle() {
  warmUpSteps?.destroy();
  warmUpSteps = requests.warm_up();
  warmUpAfter(IDLE_MS);
}

onmessage = async ({ data }) => {
  clearTimeout(idleTimer);
  const message = await answer(data);
  postMessage(message);
  if (message.kind === "reply") warmUpWhenIdle();
};

try {
  await start();
  postMessage({ kind: "ready" });
  warmUpWhenIdle();
} catch (error) {
  console.error(error);
  postMessage({ kind: "notLoaded" });
}
