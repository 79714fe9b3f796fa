// Compile the modules in a zip, in place, for the browser's Python: node compile.mjs PYODIDE ZIP FOLDER

import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";

const [pyodide, path, folder] = argv.slice(2);
const { loadPyodide } = await import(pyodide);
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });

python.FS.writeFile("source.zip", readFileSync(path));
python.globals.set("folder", folder);
python.runPython(`
import importlib.util, marshal, zipfile

HEADER = importlib.util.MAGIC_NUMBER + bytes(12)  # with no source beside it, its time and size are not read

with zipfile.ZipFile("source.zip") as source, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for name in source.namelist():
        content = source.read(name)
        if name.endswith(".py"):
            content = HEADER + marshal.dumps(compile(content, f"{folder}/{name}", "exec", dont_inherit=True))
            name += "c"
        compiled.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
`);
writeFileSync(path, python.FS.readFile("compiled.zip"));
