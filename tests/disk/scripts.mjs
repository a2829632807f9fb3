import fs, { renameSync } from "node:fs";
import fsp from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";

const { Adapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);
const names = { fs, fsp, pipeline, promisify, renameSync: (...args) => renameSync(...args) };
const AsyncFunction = (async () => {}).constructor;

serve(
  class extends Adapter {
    static suite = "scripts";

    async run({ code }) {
      process.chdir(this.session.directory);
      return new AsyncFunction(...Object.keys(names), code)(...Object.values(names)).catch((it) => it.code ?? it.stack);
    }
  },
);
