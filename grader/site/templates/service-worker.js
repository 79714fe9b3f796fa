// Keeps the site in the browser, with one cache for each version. offline.py puts the two constants in front.
//
// A page that is opened gets the newest version. It names that version in the address of each script, so a tab that
// stays open through an update goes on getting its own.

/* global VERSION, DIGESTS */

const SITE = self.registration.scope;
const CACHE_PREFIX = `gdlab ${SITE} `; // other sites on this host have their own
const TEXT_FILE = /\.(html|css|m?js|json|svg|txt)$/;

const downloads = new Map(); // those under way, by path
const workerVersions = new Map(); // by the worker's id

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(keepAllFor(event.source)));
self.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(SITE)) event.respondWith(answer(event));
});

// The first version starts at once, so that what the page downloads is kept. A later one must first be whole.
async function install() {
  await caches.open(CACHE_PREFIX + VERSION);
  if (self.registration.active) await keepAll();
  await self.skipWaiting();
}

// The last whole version before this one stays, for the tabs that are open.
async function activate() {
  const others = (await ownCaches()).filter((name) => name !== CACHE_PREFIX + VERSION);
  const isWhole = await Promise.all(others.map((cacheName) => caches.match(SITE + "whole", { cacheName })));
  const previous = others[isWhole.findLastIndex(Boolean)];
  await Promise.all(others.filter((name) => name !== previous).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function ownCaches() {
  const names = await caches.keys();
  return names.filter((name) => name.startsWith(CACHE_PREFIX));
}

// Keeping files

async function keepAllFor(page) {
  await keepAll();
  page.postMessage({ whole: VERSION });
}

async function keepAll() {
  const files = await Promise.all(Object.keys(DIGESTS).map(fileAt));
  if (!files.every((file) => file.isKept)) throw new Error("Some of the site's files could not be kept.");
  const cache = await caches.open(CACHE_PREFIX + VERSION);
  await cache.put(SITE + "whole", new Response());
}

// A file of this version, as {response, isRight, isKept}. Two who ask at once share one download.
async function fileAt(path) {
  const response = await kept(path, CACHE_PREFIX + VERSION);
  if (response) return { response, isRight: true, isKept: true };
  if (!downloads.has(path)) {
    const download = obtain(path).finally(() => downloads.delete(path));
    downloads.set(path, download);
  }
  const { body, options, isRight, isKept } = await downloads.get(path);
  return { response: new Response(body, options), isRight, isKept };
}

function kept(path, cacheName) {
  return caches.match(addressOf(path), { cacheName }).catch(() => undefined);
}

// Take the nearest copy that has the right digest: an earlier version's, the HTTP cache's, or the host's.
async function obtain(path) {
  const address = `${addressOf(path)}?site=${VERSION}`;
  const earlier = (await ownCaches()).map((cacheName) => () => kept(path, cacheName));
  const sources = [...earlier, () => fetch(address), () => fetch(address, { cache: "reload" })];
  let file;
  for (const source of sources) {
    const response = await source();
    if (!response) continue;
    const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
    file = { body: await response.arrayBuffer(), options: { status: response.status, headers } };
    file.isRight = (await digestOf(file.body)) === DIGESTS[path];
    if (file.isRight) break;
  }
  file.isKept = file.isRight && (await keep(path, file));
  return file;
}

// Returns whether there was room.
async function keep(path, { body, options }) {
  try {
    const cache = await caches.open(CACHE_PREFIX + VERSION);
    await cache.put(addressOf(path), new Response(body, options));
    return true;
  } catch {
    return false;
  }
}

// SHA-256, written as Python's `digest` writes it.
async function digestOf(body) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function addressOf(path) {
  return SITE + path.split("/").map(encodeURIComponent).join("/");
}

// Answering a page

async function answer(event) {
  const { request } = event;
  const path = pathOf(request.url);
  const version = versionAskedFor(event);
  if (version !== VERSION) return fromOtherVersion(request, path, version);
  if (!Object.hasOwn(DIGESTS, path)) return fetch(request);

  const { response, isRight } = await fileAt(path);
  if (isRight) return response;
  // Some hosts add to a page, or change its line ends. The site then works, though only online.
  if (await hostHas(VERSION)) return TEXT_FILE.test(path) ? response : Response.error();
  // The host moved on before this copy was whole. Start afresh, as on a first visit.
  await self.registration.unregister();
  return request.mode === "navigate" ? Response.redirect(request.url) : Response.error();
}

// The file that an address means. Some hosts drop ".html" from it.
function pathOf(address) {
  const [relative] = address.slice(SITE.length).split(/[?#]/);
  const path = decodeURIComponent(relative) || "index.html";
  return Object.hasOwn(DIGESTS, `${path}.html`) ? `${path}.html` : path;
}

// Python's worker has the version in its own address, and gets all its files from that one.
// `clients.get` could tell that address, but in Firefox it waits for a worker that is itself waiting for the file.
function versionAskedFor({ request, clientId, resultingClientId }) {
  if (request.mode === "navigate") return VERSION;
  const version = new URL(request.url).searchParams.get("site") ?? workerVersions.get(clientId) ?? VERSION;
  if (request.destination === "worker" && resultingClientId) workerVersions.set(resultingClientId, version);
  return version;
}

async function fromOtherVersion(request, path, version) {
  const response = await kept(path, CACHE_PREFIX + version);
  if (response) return response;
  const isAnotherSites = !Object.hasOwn(DIGESTS, path); // one may lie in a folder of this one
  return isAnotherSites || (await hostHas(version)) ? fetch(request, { cache: "no-cache" }) : Response.error();
}

async function hostHas(version) {
  const worker = await fetch(self.location.href, { cache: "no-store" });
  return (await worker.text()).includes(`"${version}"`);
}
