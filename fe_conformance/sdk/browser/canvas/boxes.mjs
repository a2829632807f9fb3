// Rectangles of whole pixels, as [left, top, right, bottom].

/** The nearest pixel, halves upward. */
export const snap = (value) => Math.floor(value + 0.5);

/** As on a canvas, a negative width or height reaches the other way. */
export function boxOf(x, y, width, height) {
  const left = snap(x);
  const top = snap(y);
  const right = snap(x + width);
  const bottom = snap(y + height);
  return [Math.min(left, right), Math.min(top, bottom), Math.max(left, right), Math.max(top, bottom)];
}

/** A `clip` of null cuts nothing. */
export function cut(box, clip) {
  if (!clip) return box;
  return [Math.max(box[0], clip[0]), Math.max(box[1], clip[1]), Math.min(box[2], clip[2]), Math.min(box[3], clip[3])];
}

export const isEmpty = (box) => box[0] >= box[2] || box[1] >= box[3];

export const isSame = (a, b) => a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];

export const moved = (box, dx, dy) => [box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy];

/** As the effects take it: x, y, width and height. */
export const rectOf = (box) => [box[0], box[1], box[2] - box[0], box[3] - box[1]];

/** The parts of `outer` around `inner`, which lies within it. */
export function around(outer, inner) {
  if (isEmpty(inner)) return [outer];
  return [
    [outer[0], outer[1], outer[2], inner[1]],
    [outer[0], inner[3], outer[2], outer[3]],
    [outer[0], inner[1], inner[0], inner[3]],
    [inner[2], inner[1], outer[2], inner[3]],
  ];
}
