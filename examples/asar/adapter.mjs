// Electron's asar as a pak: a key is a file's name in the archive, and a payload is that file.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const { PakAdapter, Rejected, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);
const asar = await import(process.argv[2] ?? "@electron/asar");

const STAMP = "stamp";
const nameOf = (key) => key.join("-");

// The library packs a folder, so every key's payload is written to one first.
function unpack(source, version, folder) {
  const meshes = new Map();
  const ask = (call, subject) => (source.signal.throwIfAborted(), source[call](subject));
  for (const fileId of source.cells) {
    const tuple = ask("header", fileId);
    if (!meshes.has(String(tuple))) meshes.set(String(tuple), ask("extract", tuple));
    fs.writeFileSync(join(folder, nameOf([source.cellType, fileId])), meshes.get(String(tuple)));
  }
  for (const key of source.assets) fs.writeFileSync(join(folder, nameOf(key)), ask("extractAsset", key));
  fs.writeFileSync(join(folder, STAMP), `${version} ${source.iteration}`);
}

// The library has no error type for a damaged archive.
function orCorrupt(action) {
  try {
    return action();
  } catch (error) {
    throw new Rejected("corrupt", error.message);
  }
}

class Asar extends PakAdapter {
  identity({ tuple }) {
    return JSON.stringify(tuple);
  }

  async bake({ path, source, version }) {
    const folder = fs.mkdtempSync(join(tmpdir(), "asar-"));
    const temporary = `${path}.${randomUUID()}`;
    try {
      unpack(source, version, folder);
      // After a failed write, the library's error may be that of its stream and not the system's.
      await asar.createPackage(folder, temporary).catch((error) => {
        throw new Rejected("failed", error.message);
      });
      fs.appendFileSync(temporary, "", { flush: true });
      fs.renameSync(temporary, path);
    } finally {
      fs.rmSync(folder, { recursive: true });
      fs.rmSync(temporary, { force: true });
    }
  }

  open({ path, version, iteration }) {
    this.path = path;
    asar.uncache(path);
    this.names = new Set(orCorrupt(() => asar.listPackage(path)).map((name) => name.slice(1)));
    this.names.delete(STAMP);
    if (String(orCorrupt(() => asar.extractFile(path, STAMP))) !== `${version} ${iteration}`) throw new Rejected("stale");
  }

  keys() {
    const keys = [...this.names].map((name) => name.split("-").map(Number));
    if (!keys.every((key) => key.length === 2 && key.every(Number.isInteger))) throw new Rejected("corrupt");
    return keys;
  }

  read({ key }) {
    if (!this.names.has(nameOf(key))) throw new Rejected("missing");
    return orCorrupt(() => asar.extractFile(this.path, nameOf(key)));
  }
}

serve(Asar);
