// What every page does: keep the site for use offline, tell of a new version, and start Python.

import { byId, Notices } from "./elements.js";

const VERSION = new URL(import.meta.url).searchParams.get("site");
const WORKER = new URL("../service-worker.js", import.meta.url).href;
const LONGEST_WAIT_MS = 3000; // for the service worker, before a page goes on without it

const siteNotices = new Notices("site-notices");

// There is none on a plain http:// host, nor where storage is refused. The site then works online.
const workers = serviceWorkers();

// Settles when downloads pass through the service worker. A big file that was fetched sooner would be fetched twice.
export const downloadsAreKept = workers ? startServiceWorker() : Promise.resolve();

function serviceWorkers() {
  try {
    return navigator.serviceWorker;
  } catch {
    return undefined;
  }
}

function isControlled() {
  return workers?.controller?.scriptURL === WORKER;
}

function startServiceWorker() {
  return new Promise((resolve) => {
    if (isControlled()) resolve();
    setTimeout(resolve, LONGEST_WAIT_MS);
    workers.addEventListener("controllerchange", resolve);
    // One that is active already will not take over: the learner has reloaded past it, with Shift.
    workers.register(WORKER).then((registration) => (!registration || registration.active) && resolve(), resolve);
  });
}

// Have the rest of the site downloaded. The answer names the version that the next page will have.
export function keepWholeSite() {
  if (!workers) return;
  const ask = () => isControlled() && workers.controller.postMessage("keep all");
  workers.addEventListener("controllerchange", ask);
  workers.onmessage = ({ data: { whole } }) => {
    byId("offline").textContent = "The site now works offline.";
    if (whole === VERSION) return;
    const actions = { Reload: reload, Later() {} };
    siteNotices.show("update", "A new version of this site is ready. You will have it on the next page that you open.", actions);
  };
  ask();
}

// Draw the page's playgrounds, which hold their first scenes, and then start Python. Resolves to the module python.js.
export function drawPlaygroundsAndStartPython() {
  const drawn = import("../playground/element.js").then(({ connect }) => {
    connect(async (request, values) => (await started).ask(request, values));
  });
  const started = Promise.all([drawn.catch(tellOfMissingPart), downloadsAreKept]).then(() => import("./python.js"));
  // The rest of the site waits for Python, which the learner needs first.
  started.then(({ status }) => status.addEventListener("change", keepWholeSite, { once: true }), tellOfMissingPart);
  return started;
}

export function tellOfMissingPart(error) {
  console.error(error);
  siteNotices.show("warning", "Part of this page did not arrive. Check your connection, and reload it.", { Reload: reload });
}

function reload() {
  location.reload();
}
