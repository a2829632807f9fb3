// Draws the map from baked chunks of 16x16 tiles, and keeps the eight that were used last.
import { drawSprite } from "./atlas.js";
import { HALF_HEIGHT, HALF_WIDTH, inView, viewOf } from "./projection.js";

const CHUNK = 16;
const SLOTS = 8;

const canvas = document.getElementById("game");
const screen = canvas.getContext("2d");
// The least recently used comes first.
const baked = new Map();
let map = null;

function fitWindow() {
  canvas.width = window.innerWidth * window.devicePixelRatio;
  canvas.height = window.innerHeight * window.devicePixelRatio;
}
window.addEventListener("resize", fitWindow);
fitWindow();

export function setMap(width, height, tiles, rise) {
  map = { width, height, tiles, rise, chunks: [], columns: Math.ceil(width / CHUNK) };
  for (let y0 = 0; y0 < height; y0 += CHUNK) {
    for (let x0 = 0; x0 < width; x0 += CHUNK) {
      const [left, top] = [(x0 - y0 - CHUNK) * HALF_WIDTH, (x0 + y0 - 1) * HALF_HEIGHT - rise];
      map.chunks.push({ x0, y0, x1: Math.min(x0 + CHUNK, width) - 1, y1: Math.min(y0 + CHUNK, height) - 1, left, top });
    }
  }
  for (const slot of baked.values()) slot.width = 0;
  baked.clear();
}

export function setTile(x, y, type) {
  map.tiles[y * map.width + x] = type;
  map.chunks[Math.floor(y / CHUNK) * map.columns + Math.floor(x / CHUNK)].stale = true;
}

export function render(camera) {
  const view = viewOf(camera, canvas.width, canvas.height);
  const visible = map.chunks.filter(({ x0, y0, x1, y1 }) => inView(view, x0, y0, x1, y1, map.rise));
  // Marking the whole frame's chunks first means that none of them is evicted to make room for another.
  for (const chunk of visible) {
    const slot = baked.get(chunk);
    if (baked.delete(chunk)) baked.set(chunk, slot);
  }
  screen.fillStyle = "#101018";
  screen.fillRect(0, 0, canvas.width, canvas.height);
  for (const chunk of visible) screen.drawImage(slotOf(chunk), chunk.left - view.left, chunk.top - view.top);
}

function slotOf(chunk) {
  if (!baked.has(chunk)) {
    baked.set(chunk, freeSlot());
    chunk.stale = true;
  }
  if (chunk.stale) bake(chunk, baked.get(chunk));
  return baked.get(chunk);
}

function freeSlot() {
  if (baked.size >= SLOTS) {
    const [[oldest, slot]] = baked;
    baked.delete(oldest);
    return slot;
  }
  const slot = document.createElement("canvas");
  slot.width = 2 * HALF_WIDTH * CHUNK;
  slot.height = 2 * HALF_HEIGHT * CHUNK + map.rise;
  return slot;
}

function bake(chunk, slot) {
  const context = slot.getContext("2d");
  context.clearRect(0, 0, slot.width, slot.height);
  for (let y = chunk.y0; y <= chunk.y1; y++) {
    for (let x = chunk.x0; x <= chunk.x1; x++) {
      const type = map.tiles[y * map.width + x];
      if (type) drawSprite(context, type, (x - y) * HALF_WIDTH - chunk.left, (x + y) * HALF_HEIGHT - chunk.top);
    }
  }
  chunk.stale = false;
}
