// Python, off the page's thread. The worker's name is its job in `service.py`.

import { loadPyodide } from "./pyodide/pyodide.mjs";

const fail = (error) => postMessage({ fatal: String(error.message ?? error) });

// Pyodide reports no progress, and waits for ever if a download fails, so each one is watched.
const plainFetch = fetch;
let loaded = 0;
self.fetch = async (...request) => {
  const name = String(request[0]).split("/").at(-1);
  const lost = (error) => fail(`${name} could not be fetched (${error.message})`);
  try {
    const response = await plainFetch(...request);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const write = (chunk) => postMessage({ loaded: (loaded += chunk.length) });
    response.clone().body.pipeTo(new WritableStream({ write })).catch(lost);
    return response;
  } catch (error) {
    lost(error);
    throw error;
  }
};

async function start() {
  const [pyodide, site] = await Promise.all([
    loadPyodide(),
    fetch("site.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(site, "zip", { extractDir: "/app" });
  pyodide.runPython("import sys; sys.path.insert(0, '/app')");
  const reply = pyodide.pyimport("service").serve(self.name);
  onmessage = ({ data }) => {
    try {
      postMessage({ reply: reply(data) });
    } catch (error) {
      console.error(error);
      fail(`Python failed: ${error.message.trim().split("\n").at(-1)}`);
    }
  };
  postMessage({ ready: true });
}

start().catch(fail);
