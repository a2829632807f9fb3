// Bytes and arrays of numbers, as they travel. Node's platforms for games are all little-endian, as the protocol is.

export const ARRAY_OF = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
  f32: Float32Array,
  f64: Float64Array,
};

/** A Buffer over the same memory as a typed array, a DataView or an ArrayBuffer. */
export function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data?.byteLength === "number") return Buffer.from(data);
  throw new TypeError(`bytes must be a Buffer, a typed array or an ArrayBuffer, and these are of type ${typeof data}`);
}

export const toBase64 = (data) => bytesOf(data).toString("base64");

export const fromBase64 = (text) => Buffer.from(text, "base64");

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
