// The adapter's side of the protocol, inside the tab. The relay calls the loop with batches of requests.

import { Dispatcher, checkClasses } from "../node/dispatch.mjs";
import { Fault, captureConsole, describe, takeLog } from "./errors.mjs";
import { waitForClick } from "./prompt.mjs";
import { nextTask } from "./work.mjs";

// Replies go back this often, so that the harness judges one part of a batch while the next is being run.
const SLICE_MS = 20;

class Loop extends Dispatcher {
  #replies = [];
  #abandoned = null;

  constructor(classes) {
    super(classes);
    this.needsRendering = () => classes.some((kind) => kind.rendering);
  }

  /** Gives the replies to the first of these requests, at least one, and what was printed meanwhile. */
  async answer(requests) {
    const end = performance.now() + SLICE_MS;
    for (const { id, op, args, debug } of requests) {
      if (debug) {
        await waitForClick(`Next is the failing step: ${op}. Set your breakpoints.`, "Run it");
        // Step in from here to reach the adapter, and then the game.
        debugger;
      }
      const reply = op === "hello" ? JSON.stringify(this.handshake(args.suites)) : await this.reply(id, op, args);
      // The relay has taken the replies so far, and is about to end this browser.
      if (this.#abandoned) return null;
      this.#replies.push(reply);
      if (performance.now() > end) break;
    }
    return [this.#replies.splice(0), takeLog()];
  }

  /** Gives what the batch had answered before the step that hangs. The relay may ask twice. */
  abandon() {
    return (this.#abandoned ??= [this.#replies, takeLog()]);
  }

  linger() {
    return waitForClick("The failing step has run.", "Finish");
  }

  blocked(url) {
    this.adapter?.page.blocked(url);
  }

  /** The browser announces a forgotten promise in a task that it posts at the end of this one. */
  async settle() {
    await nextTask();
    await (this.adapter?.page.settle() ?? nextTask());
  }

  escaped(error) {
    if (error instanceof Fault) return { type: "fault", message: error.message };
    console.error(error);
    return { type: "uncaught", message: describe(error) };
  }
}

/** Gives the classes that answer the harness: one for each suite, or several whose profiles differ. */
export function serve(...classes) {
  checkClasses(classes);
  const loop = (globalThis.feLoop = new Loop(classes));
  addEventListener("error", (event) => loop.fail(event.error));
  addEventListener("unhandledrejection", (event) => loop.fail(event.reason));
}

/** Runs the adapter's file. Gives what went wrong, if anything did. */
export async function load({ adapter, headed }) {
  globalThis.feHeaded = headed;
  // With this, one adapter file can run both in Node and here.
  globalThis.process = { env: { FE_CONFORMANCE_NODE_SDK: "fe-conformance" } };
  captureConsole(window);
  try {
    await import(adapter);
  } catch (error) {
    return `the adapter does not load in the browser: ${describe(error)}`;
  }
  return globalThis.feLoop ? null : "the adapter never calls serve(), with the class that it defines";
}
