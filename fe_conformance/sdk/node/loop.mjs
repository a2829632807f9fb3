// The adapter's side of the protocol: one JSON request a line in, one reply a line out.

import { inspect, types } from "node:util";

import { Dispatcher, checkClasses } from "./dispatch.mjs";
import { LineReader, printToLog, writeLine } from "./pipes.mjs";

// Node cannot move file descriptor 1, so this tells replies from what native code or a child process prints.
const PREFIX = "@fe@";
const STALLED =
  "the step awaits a promise that nothing will settle. " +
  "The host's timers and animation frames fire only while its clock is advanced";

// Taken now, since an implementation may replace the global.
const { setImmediate } = globalThis;

class Loop extends Dispatcher {
  #requests = new LineReader();
  #giveUp = null;

  async run() {
    printToLog();
    process.on("uncaughtException", this.fail);
    process.on("unhandledRejection", this.fail);
    process.on("beforeExit", () => this.#giveUp?.(new Error(STALLED)));
    for (let line; (line = this.#requests.read()) !== null; ) {
      const { id, op, args } = JSON.parse(line);
      if (op === "hello" && "sdk.probe" in args.suites) this.use((await import("./probe.mjs")).Probe);
      if (op === "hello") writeLine(JSON.stringify({ ...this.handshake(args.suites), prefix: PREFIX }));
      else writeLine(PREFIX + (await this.reply(id, op, args)));
    }
    await this.stop();
  }

  /** Promise callbacks run now, and unhandled rejections show. */
  settle() {
    return new Promise(setImmediate);
  }

  escaped(error) {
    console.error(error);
    const isError = error instanceof Error || types.isNativeError(error);
    return { type: "uncaught", message: isError ? `${error.name}: ${error.message}` : inspect(error) };
  }

  awaited(promise) {
    return new Promise((resolve, reject) => {
      this.#giveUp = reject;
      promise.then(resolve, reject);
    });
  }

  pause = (where) => {
    writeLine(PREFIX + this.pausedLine(where));
    const line = this.#requests.read();
    if (line === null) process.exit(1);
    return JSON.parse(line).args;
  };
}

/** Answers the harness until it closes standard input. Give one class a suite, or several whose profiles differ. */
export function serve(...classes) {
  checkClasses(classes);
  new Loop(classes).run().then(
    // An implementation's own timers or threads must not keep the process alive.
    () => process.exit(0),
    (error) => {
      console.error(error);
      process.exit(1);
    },
  );
}
