// What IndexedDB holds, as text: the harness keeps saves as text by key, measures them, and damages them.

import { Fault } from "../errors.mjs";

const VIEW = /^(?:(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array|DataView)$/;

function toBase64(...bytes) {
  return btoa(Array.from(new Uint8Array(...bytes), (byte) => String.fromCharCode(byte)).join(""));
}

/** It takes any text, so that a damaged save gives the bytes that are left of it. */
function fromBase64(text, unit = 1) {
  const digits = String(text).replace(/[^A-Za-z0-9+/]/g, "");
  const data = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return Uint8Array.from(data.slice(0, data.length - (data.length % unit)), (it) => it.charCodeAt(0)).buffer;
}

/** JSON, in which any other value is an object with one key: `$` and its type. */
export async function plain(value) {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const tagged = (content) => ({ [`$${kind}`]: content });
  if (["String", "Boolean", "Null"].includes(kind) || Number.isFinite(value)) return value;
  if (["Number", "BigInt", "Undefined"].includes(kind)) return tagged(String(value));
  if (kind === "Array") return Promise.all(Array.from(value, plain));
  if (kind === "Date") return tagged(value.getTime());
  if (kind === "Map" || kind === "Set") return tagged(await plain([...value]));
  if (kind === "Blob") return tagged([value.type, toBase64(await value.arrayBuffer())]);
  if (kind === "ArrayBuffer") return tagged(toBase64(value));
  if (VIEW.test(kind)) return tagged(toBase64(value.buffer, value.byteOffset, value.byteLength));
  if (kind !== "Object") throw new Fault(`the game keeps a ${kind} in IndexedDB, which cannot outlast a restart here`);
  const entries = await plain(Object.entries(value));
  return entries[0]?.[0].startsWith("$") ? tagged(entries) : Object.fromEntries(entries);
}

export function revived(value) {
  if (Array.isArray(value)) return value.map(revived);
  if (typeof value !== "object" || !value) return value;
  const entries = Object.entries(value);
  const [tag = "", content] = entries[0] ?? [];
  if (!tag.startsWith("$")) return Object.fromEntries(entries.map(([key, it]) => [key, revived(it)]));
  const kind = tag.slice(1);
  if (kind === "Undefined") return undefined;
  if (kind === "Number" || kind === "BigInt") return globalThis[kind](content);
  if (kind === "Object") return Object.fromEntries(revived(content));
  if (kind === "Blob") return new Blob([fromBase64(content[1] ?? "")], { type: content[0] });
  if (kind === "ArrayBuffer") return fromBase64(content);
  if (VIEW.test(kind)) return new globalThis[kind](fromBase64(content, globalThis[kind].BYTES_PER_ELEMENT));
  return new { Date, Map, Set }[kind](revived(content));
}

/** Of a text that was cut short, this gives the values up to the cut. Rubbish gives itself. */
export function parsed(text) {
  for (let end = /^[[{"\dtfn-]/.test(text) ? text.length : 0; end > 0; end--) {
    try {
      return revived(JSON.parse(closed(text.slice(0, end))));
    } catch {
      // It ends inside a key or an escape, so a shorter part is tried.
    }
  }
  return text;
}

function closed(json) {
  const open = [];
  for (const [token, quote] of json.matchAll(/"(?:[^"\\]+|\\.)*("?)|[[\]{}]/g)) {
    if (token === "[" || token === "{") open.unshift(token === "[" ? "]" : "}");
    else if (quote === undefined) open.shift();
    else if (!quote) open.unshift('"');
  }
  return json + open.join("");
}
