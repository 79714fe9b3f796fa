// Python, away from the page. python.js is its other side. All that it loads is the site's own.

const FOLDER = new URL("../python/", import.meta.url);
const MOST_MEMORY = 2 ** 30; // in bytes. Past this Python gets a MemoryError, before the browser closes the tab
const WORN_OUT_MEMORY = MOST_MEMORY / 2; // memory is never given back, so a worker that has this much is replaced
const WASM_PAGE = 2 ** 16;
const IDLE_MS = 500; // with no request for so long, there is time to warm up

let python, requests, warmUpSteps, idleTimer;
let memory = 0;
let algebra; // a promise of SymPy, which comes after the rest
let hasAlgebra = false;
let wantedAlgebra = false;

async function download(name) {
  const response = await fetch(new URL(name, FOLDER), { cache: "no-cache" }); // a stale copy may not suit the page
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

function unpack(zip) {
  python.unpackArchive(zip, "zip", { extractDir: python.sitePackages });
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

async function loadPython() {
  const { loadPyodide } = await import(new URL("pyodide.mjs", FOLDER));
  // Pyodide only logs it if these two do not come, and then waits for ever.
  await Promise.all(["pyodide.asm.wasm", "python_stdlib.zip"].map(download));
  return loadPyodide({ packageBaseUrl: FOLDER.href, env: { PYTHONHASHSEED: "0" } });
}

async function start() {
  limitMemory();
  const downloads = ["libraries.zip", "gdlab.zip", "exercises.zip"].map((name) => download(name + location.search));
  let zips;
  [python, ...zips] = await Promise.all([loadPython(), ...downloads]);
  zips.forEach(unpack);
  python.pyimport("grader.browser.host").connect(watch, wantAlgebra);
  requests = python.pyimport("grader.browser.requests");
  warmUpSteps = requests.warm_up();
  algebra = download("algebra.zip").catch(() => null);
}

function watch(seconds) {
  postMessage({ kind: "watch", seconds });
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
  if (!done) warmUpAfter(needsAlgebra ? IDLE_MS : 0);
}

function warmUpAfter(milliseconds) {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => warmUp().catch(() => {}), milliseconds); // a request will meet the fault, and report it
}

onmessage = async ({ data }) => {
  clearTimeout(idleTimer);
  postMessage(await answer(data));
  warmUpAfter(IDLE_MS);
};

try {
  await start();
  postMessage({ kind: "ready" });
  warmUpAfter(IDLE_MS);
} catch (error) {
  console.error(error);
  postMessage({ kind: "notLoaded" });
}
