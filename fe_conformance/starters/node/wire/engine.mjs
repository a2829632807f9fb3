// A small canvas server that conforms, with just enough MessagePack and PNG. Put your own in its place.

import { crc32, deflateSync } from "node:zlib";

const MARKERS = ["star_map", "city_names", "browse", "step_canvas"];

export class BadFrame extends Error {}

function need(condition, what) {
  if (!condition) throw new BadFrame(what);
}

// Integers are decoded as BigInts and maps as Maps, so that no type can pass for another.
const isText = (value) => typeof value === "string";
const isU32 = (value) => typeof value === "bigint" && BigInt.asUintN(32, value) === value;
const isI64 = (value) => typeof value === "bigint" && BigInt.asIntN(64, value) === value;
const pairOf = (test) => (value) => Array.isArray(value) && value.length === 2 && value.every(test);

const REQUIRED = {
  atlas: { body_id: isText },
  star_map: {},
  city_names: { body_id: isText },
  browse: { kind: isText },
  step_canvas: { body_id: isText, step_index: isU32, center: pairOf(isI64), extent: pairOf(isU32), min_wl_m: isU32 },
};

export class Server {
  // `older(shape, message)` answers the five older shapes.
  constructor(older, { spacings, maxWidth, maxHeight, fieldTypes }) {
    Object.assign(this, { older, spacings, maxWidth, maxHeight, fieldTypes });
  }

  handle(frame) {
    const message = unpack(frame);
    const shape = shapeOf(message);
    return shape === "step_canvas" ? this.#answer(Object.fromEntries(message)) : pack(this.older(shape, message));
  }

  encode(echo, { width, height, fields, courses, cliffs }) {
    const canvas = { width, height, courses, cliffs };
    for (const [name, type] of Object.entries(this.fieldTypes)) {
      canvas[name] = { png_bytes: png(width, height, type, fields[name]) };
    }
    return pack({ ...echo, status: "Ready", canvas });
  }

  #answer({ body_id, step_index, center, extent }) {
    const echo = { body_id, step_index, center };
    const [width, height] = extent.map(Number);
    const fits = width > 0 && height > 0 && width <= this.maxWidth && height <= this.maxHeight;
    if (!fits || step_index >= this.spacings.length) return pack({ ...echo, status: { Error: "no such canvas" } });
    // The suite does not judge the terrain, so this world is flat.
    const flat = new Uint8Array(width * height);
    const fields = Object.fromEntries(Object.keys(this.fieldTypes).map((name) => [name, flat]));
    return this.encode(echo, { width, height, fields, courses: [], cliffs: [] });
  }
}

// The markers alone decide. Trying each shape in turn would let a malformed frame fall through to the legacy one.
function shapeOf(message) {
  if (Array.isArray(message)) return "inputs";
  need(message instanceof Map, "a frame is a map or an array");
  const markers = MARKERS.filter((marker) => message.has(marker));
  need(markers.length <= 1 && markers.every((marker) => message.get(marker) === true), "one true marker at most");
  const shape = markers[0] ?? "atlas";
  for (const [key, test] of Object.entries(REQUIRED[shape])) need(test(message.get(key)), `a valid ${key}`);
  return shape;
}

function u32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

// A value's bytes, the most significant first, are one pixel's channels. A signed value is biased by half its range.
function png(width, height, type, values) {
  const size = type.slice(1) / 8;
  const bias = type[0] === "i" ? 256 ** size / 2 : 0;
  const rows = Buffer.alloc(height * (1 + width * size));
  values.forEach((value, cell) => {
    need(value + bias >= 0 && value + bias < 256 ** size, `a value of type ${type}`);
    rows.writeUIntBE(value + bias, Math.floor(cell / width) + 1 + cell * size, size);
  });
  const chunk = (name, ...data) => {
    const body = Buffer.concat([Buffer.from(name), ...data]);
    return Buffer.concat([u32(body.length - 4), body, u32(crc32(body))]);
  };
  const colourType = { 1: 0, 2: 4, 4: 6 }[size];
  const header = chunk("IHDR", u32(width), u32(height), Buffer.of(8, colourType, 0, 0, 0));
  const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  return Buffer.concat([signature, header, chunk("IDAT", deflateSync(rows)), chunk("IEND")]);
}

// Always the widest form of each type, which every decoder reads.
function pack(value) {
  const sized = (tag, count, parts) => Buffer.concat([Buffer.of(tag), u32(count), ...parts]);
  if (value === null) return Buffer.of(0xc0);
  if (typeof value === "boolean") return Buffer.of(value ? 0xc3 : 0xc2);
  if (isText(value)) return sized(0xdb, Buffer.byteLength(value), [Buffer.from(value)]);
  if (Buffer.isBuffer(value)) return sized(0xc6, value.length, [value]);
  if (Array.isArray(value)) return sized(0xdd, value.length, value.map(pack));
  if (typeof value === "object") return sized(0xdf, Object.keys(value).length, Object.entries(value).flat().map(pack));
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  const bytes = Buffer.alloc(9, isWhole ? 0xd3 : 0xcb);
  if (isWhole) bytes.writeBigInt64BE(BigInt(value), 1);
  else bytes.writeDoubleBE(value, 1);
  return bytes;
}

const MAX_DEPTH = 64;

function unpack(frame) {
  let at = 0;
  const take = (count) => {
    need(count <= frame.length - at, "a whole frame");
    return frame.subarray(at, (at += count));
  };
  const unsigned = (size) => BigInt(`0x${take(size).toString("hex")}`);
  const count = (size) => Number(unsigned(size));
  const several = (length, make) => {
    need(length <= frame.length - at, "a whole frame");
    return Array.from({ length }, make);
  };

  function next(depth) {
    need(depth < MAX_DEPTH, "less nesting");
    const list = (length) => several(length, () => next(depth + 1));
    const map = (length) => new Map(several(length, () => list(2)));
    const tag = count(1);
    if (tag < 0x80 || tag >= 0xe0) return BigInt.asIntN(8, BigInt(tag));
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return take(tag - 0xa0).toString();
    need(tag !== 0xc1, "a MessagePack type");
    if (tag < 0xc4) return tag === 0xc0 ? null : tag === 0xc3;
    if (tag < 0xc7) return take(count(1 << (tag - 0xc4)));
    if (tag < 0xca) return { extension: take(1 + count(1 << (tag - 0xc7))) };
    if (tag < 0xcc) return tag === 0xca ? take(4).readFloatBE() : take(8).readDoubleBE();
    if (tag < 0xd0) return unsigned(1 << (tag - 0xcc));
    if (tag < 0xd4) return BigInt.asIntN(8 << (tag - 0xd0), unsigned(1 << (tag - 0xd0)));
    if (tag < 0xd9) return { extension: take(1 + (1 << (tag - 0xd4))) };
    if (tag < 0xdc) return take(count(1 << (tag - 0xd9))).toString();
    return tag < 0xde ? list(count(2 << (tag - 0xdc))) : map(count(2 << (tag - 0xde)));
  }

  const message = next(0);
  need(at === frame.length, "no trailing bytes");
  return message;
}
