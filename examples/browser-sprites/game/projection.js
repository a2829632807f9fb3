// In map pixels, tile (x, y) is centred on (32 (x - y), 16 (x + y)).
export const HALF_WIDTH = 32;
export const HALF_HEIGHT = 16;

// The camera is rounded once. Rounding each chunk's position by itself would open seams.
export function viewOf(camera, width, height) {
  const left = Math.round((camera.x - camera.y) * HALF_WIDTH - width / 2);
  const top = Math.round((camera.x + camera.y) * HALF_HEIGHT - height / 2);
  return { left, top, right: left + width, bottom: top + height };
}

// Whether the tiles from (x0, y0) to (x1, y1), rising by up to `rise` pixels, can show in the view.
// A diamond misses a rectangle only if one of four axes parts them.
export function inView({ left, top, right, bottom }, x0, y0, x1, y1, rise) {
  const low = bottom + rise;
  return (
    (x0 - y1 - 1) * HALF_WIDTH < right &&
    (x1 - y0 + 1) * HALF_WIDTH > left &&
    (x0 + y0 - 1) * HALF_HEIGHT < low &&
    (x1 + y1 + 1) * HALF_HEIGHT > top &&
    (2 * x0 - 1) * HALF_WIDTH < 2 * low + right &&
    (2 * x1 + 1) * HALF_WIDTH > 2 * top + left &&
    (2 * y0 - 1) * HALF_WIDTH < 2 * low - left &&
    (2 * y1 + 1) * HALF_WIDTH > 2 * top - right
  );
}
