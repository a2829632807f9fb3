// Plugs engine.mjs into the `pak` suite. `fe-conformance explain pak` describes every operation.
import { Pak, PakError, bake, identity } from "./engine.mjs";

const { PakAdapter, Rejected, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

// Only a Rejected is an expected error. In a bake, so are a system call's error and that of source.signal.
async function typed(action) {
  try {
    return await action();
  } catch (error) {
    throw error instanceof PakError ? new Rejected(error.message) : error;
  }
}

class MyPak extends PakAdapter {
  // A tuple is [environment, structure, [surfaces]].
  identity({ tuple }) {
    return identity(tuple);
  }

  // The source lists `cells` and `assets`, and has header(fileId), extract(tuple) and extractAsset(key).
  bake({ path, source, version }) {
    return typed(() => bake(path, source, version));
  }

  // The harness reads a pak back through the next three. A key is [asset type, file id].
  async open({ path, version, iteration }) {
    this.pak = await typed(() => Pak.open(path, version, iteration));
  }

  keys() {
    return this.pak.keys;
  }

  read({ key }) {
    return typed(() => this.pak.read(key));
  }
}

serve(MyPak);
