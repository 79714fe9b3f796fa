// The page's side of Python, which runs in a worker.

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const waiting = new Map();
let count = 0;

worker.onmessage = ({ data: { id, reply, fault } }) => {
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (fault) reject(new Error(fault));
  else resolve(JSON.parse(reply));
};

// Call a function of grader/browser/requests.py.
export function ask(request, values) {
  return new Promise((resolve, reject) => {
    waiting.set(++count, { resolve, reject });
    worker.postMessage({ id: count, request, values: JSON.stringify(values) });
  });
}
