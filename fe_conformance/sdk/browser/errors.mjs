// Exceptions and printing, as the harness shows them.

import { fileOf } from "./site.mjs";

const PLACE = /(http:\/\/[^\s()]+):(\d+):\d+\)?$/;
// The harness keeps less than this.
const LOG_CHARACTERS = 16384;

let log = "";
/** Where the browser said that each error was raised. That is all there is for a file that does not parse. */
const reported = new WeakMap();

/** The adapter cannot go on, and the harness shows this message as it is. */
export class Fault extends Error {}

export function takeLog() {
  const taken = log.toWellFormed();
  log = "";
  return taken;
}

export function captureConsole({ console }) {
  for (const name of ["debug", "error", "info", "log", "warn"]) {
    const print = console[name];
    console[name] = (...values) => {
      log += `${values.map(show).join(" ")}\n`;
      if (log.length > 2 * LOG_CHARACTERS) log = log.slice(-LOG_CHARACTERS);
      // Without a window nobody reads the console, and it would hold on to every object that was printed.
      if (globalThis.feHeaded) print(...values);
    };
  }
}

function show(value) {
  try {
    if (typeof value?.stack === "string") return value.stack;
    return typeof value === "object" && !value?.message ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** The error of an `error` event. The browser knows no file for a `script` of `page.script` that does not parse. */
export function errorOf({ error, filename, lineno }, script = null) {
  const url = filename === location.href ? script : filename;
  if (Object(error) === error && !reported.has(error)) reported.set(error, [url, lineno]);
  return error;
}

/** Its name and message, and the innermost place that is not in the SDK. */
export function describe(error) {
  if (typeof error?.message !== "string") return show(error);
  const frames = String(error.stack).split("\n").filter((line) => /^\s+at /.test(line));
  const places = frames.map((frame) => PLACE.exec(frame)?.slice(1) ?? []);
  const parsing = error.name === "SyntaxError" ? [reported.get(error) ?? reportedPlace(error)] : [];
  const place = [...parsing, ...places, reported.get(error) ?? []].find(([url]) => url && fileOf(url));
  const message = error.message.replace("Failed to execute 'append' on 'Element': ", "");
  return `${error.name}: ${message}${place ? `, at ${fileOf(place[0])}:${place[1]}` : ""}`;
}

/** `import()` rejects with no place, though the browser knows it. */
function reportedPlace(error) {
  const hear = (event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    errorOf(event);
  };
  addEventListener("error", hear, { once: true, capture: true });
  reportError(error);
  return reported.get(error) ?? [];
}
