// Python, away from the page.

import { loadPyodide } from "../python/pyodide.mjs";

async function start() {
  const zips = ["libraries", "gdlab"].map(async (name) => (await fetch(`../python/${name}.zip`)).arrayBuffer());
  const python = await loadPyodide();
  for (const zip of zips) python.unpackArchive(await zip, "zip", { extractDir: "/lib/python3.14/site-packages" });
  return python.pyimport("grader.browser.requests").answer;
}

const started = start();

onmessage = async ({ data: { id, request, values } }) => {
  try {
    postMessage({ id, reply: (await started)(request, values) });
  } catch (error) {
    postMessage({ id, fault: String(error) });
  }
};
