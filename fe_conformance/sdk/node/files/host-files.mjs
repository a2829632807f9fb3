// The `host-files` capability: each call that changes a file in the case's directory can be failed or paused.
// The plans are those that host_files.py describes. Files that native code or a worker thread opens are not seen.

import { constants } from "node:os";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

import { real } from "./calls.mjs";
import { watch } from "./wrap.mjs";

const MESSAGES = { EIO: "i/o error", ENOSPC: "no space left on device" };

function systemError(code, syscall) {
  const error = new Error(`${code}: ${MESSAGES[code]}, ${syscall}`);
  return Object.assign(error, { code, syscall, errno: -constants.errno[code] });
}

/** Make one in the adapter, `install` it, `arm` it before each step, and `uninstall` it in `stop`. */
export class HostFiles {
  #session;
  #roots = [];
  #descriptors = new Map();
  #calls = 0;
  #plan = {};
  /** Files whose last write was short, and whose next one fails. */
  #torn = new Set();

  /** Takes the session, for its `directory`, `effects` and `pause`. */
  constructor(session) {
    this.#session = session;
  }

  install() {
    const { directory } = this.#session;
    const forms = [resolve(directory), ...(real.existsSync(directory) ? [real.realpathSync(directory)] : [])];
    this.#roots = forms.map((form) => join(form, sep));
    watch(this);
  }

  uninstall() {
    this.arm(null);
    watch(null);
  }

  /** Starts counting anew. The plan holds until the next `arm`. */
  arm(plan) {
    this.#calls = 0;
    this.#plan = plan ?? {};
    this.#torn.clear();
  }

  /** Counts one call, and pauses or throws as planned. A host may add points of its own kinds. */
  point(kind, path) {
    const call = ++this.#calls;
    if (this.#plan.do === "pause" && call === this.#plan.at) this.#plan = this.#session.pause({ call, kind, path });
    const { do: action, at } = this.#plan;
    if ((action === "fail" && call === at) || (action === "full" && call >= at && kind === "write")) {
      this.#session.effects.push(["fault", call, kind, path]);
      throw systemError(action === "full" ? "ENOSPC" : "EIO", kind);
    }
  }

  /** A point, if the file is in the directory. */
  reach(kind, file) {
    const path = this.nameOf(file);
    if (path !== null) this.point(kind, path);
  }

  /** One write to a descriptor in the directory. Gives how many bytes landed. */
  write(fd, bytes, position) {
    const path = this.nameOf(fd);
    const land = (from, to) => real.writeSync(fd, bytes, from, to - from, position === null ? null : position + from);
    if (this.#torn.delete(path)) throw systemError("EIO", "write");
    const share = this.#plan.at === this.#calls + 1 ? (this.#plan.part ?? 0) : 0;
    const head = Math.min(Math.floor(bytes.length * share), bytes.length - 1);
    const landed = head > 0 ? land(0, head) : 0;
    try {
      this.point("write", path);
    } catch (error) {
      if (!landed) throw error;
      if (this.#plan.do === "fail") this.#torn.add(path);
      return landed;
    }
    return landed + land(landed, bytes.length);
  }

  remember(fd, file) {
    const path = this.nameOf(file);
    if (path === null) this.#descriptors.delete(fd);
    else this.#descriptors.set(fd, { path, file: identityOf(fd) });
  }

  /** The path, inside the directory, of a name, a descriptor or a FileHandle. Null for anything outside. */
  nameOf(file) {
    const fd = file?.fd ?? file;
    if (typeof fd === "number") {
      const known = this.#descriptors.get(fd);
      // The number may have been closed and given to something else since.
      return known && known.file === identityOf(fd) ? known.path : null;
    }
    const name = join(resolve(file instanceof URL ? fileURLToPath(file) : String(file)), sep);
    const root = this.#roots.find((it) => name.startsWith(it));
    return root === undefined ? null : name.slice(root.length, -1).replaceAll(sep, "/");
  }
}

function identityOf(fd) {
  try {
    const { dev, ino } = real.fstatSync(fd);
    return `${dev}:${ino}`;
  } catch {
    // It is closed, which the engine's own call is about to report.
    return null;
  }
}
