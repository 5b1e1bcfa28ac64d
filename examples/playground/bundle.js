// Makes `dist/` from the checkout. `build.py` runs it in a folder with `node_modules/` and `site/`.

import fs from "node:fs";
import path from "node:path";

import { build } from "esbuild";
import { loadPyodide } from "pyodide";

// Node would print the line at fault, and Pyodide's is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const checkout = (...parts) => path.join(process.argv[2], ...parts);
const page = (name) => checkout("examples/playground/page", name);
const copy = (file, folder = "") => fs.cpSync(file, path.join("dist", folder, path.basename(file)));

const RUNTIME = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
for (const name of [...RUNTIME, "pyodide.mjs", "pyodide.asm.mjs"])
  copy(`node_modules/pyodide/${name}`, "pyodide");
copy("node_modules/vscode-oniguruma/release/onig.wasm");
copy(page("index.html"));
for (const name of ["icon.svg", "felt/suits.svg"])
  copy(checkout("examples/web_table/static", name));

// Bytecode suits one version of Python, so Pyodide itself makes it.
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/app", path.resolve("site"));
pyodide.mountNodeFS("/dist", path.resolve("dist"));
const facts = JSON.parse(
  pyodide.runPython(fs.readFileSync(checkout("examples/playground/pack.py"), "utf8")),
);
for (const { id } of facts.games) copy(checkout("rulesets", `${id}.trick`), "games");

const fetched = ["site.zip", ...RUNTIME.map((name) => `pyodide/${name}`)];
facts.downloadBytes = fetched.reduce((sum, name) => sum + fs.statSync(`dist/${name}`).size, 0);

const { metafile } = await build({
  entryPoints: ["main.js", "worker.js", "page.css"].map(page),
  outdir: "dist",
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  nodePaths: [path.resolve("node_modules")],
  external: ["./pyodide/pyodide.mjs"],
  define: { BUILD: JSON.stringify(facts) },
  logLevel: "warning",
});

// Minifying drops the notices that the licences ask to be kept.
const packages = Object.keys(metafile.inputs).map((file) =>
  file.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.at(0),
);
const notices = [...new Set(packages.filter(Boolean))].flatMap((folder) =>
  fs
    .readdirSync(folder)
    .filter((name) => /^(licen[cs]e|notices)/i.test(name))
    .map((name) => `${folder}\n\n${fs.readFileSync(path.join(folder, name), "utf8")}`),
);
const { license, repository } = JSON.parse(fs.readFileSync("node_modules/pyodide/package.json"));
notices.push(`Pyodide is under ${license}. Its source is at ${repository.url}`);
notices.push("The licences of the Python packages are in site.zip.");
fs.writeFileSync("dist/licences.txt", notices.join("\n\n\n"));
