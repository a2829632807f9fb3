// A small terrain that conforms: three octaves of value noise. Put your own in its place.

export const RANGE_M = 2 ** 32;
// The wavelength in metres and the amplitude of each octave.
const OCTAVES = [
  [3_000_000, 1000],
  [20_000, 100],
  [100, 5],
];

export class BadRequest extends Error {}

function mix(hash, value) {
  const stirred = Math.imul(hash ^ value, 0x9e3779b1);
  const again = Math.imul(stirred ^ (stirred >>> 15), 0x85ebca6b);
  return again ^ (again >>> 13);
}

const ease = (t) => t * t * (3 - 2 * t);
const between = (from, to, t) => from + (to - from) * t;

function noise(salt, x, y) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const corner = (dx, dy) => mix(mix(salt, column + dx), row + dy) / 2 ** 31;
  const along = (dy) => between(corner(0, dy), corner(1, dy), ease(x - column));
  return between(along(0), along(1), ease(y - row));
}

export class Terrain {
  constructor({ spacings, maxWidth, maxHeight }) {
    Object.assign(this, { spacings, maxWidth, maxHeight });
  }

  // A cell's height depends on the seed, the body and its place in metres, and on nothing else.
  heights(seed, body, step, center, [width, height]) {
    const spacing = this.spacings[step];
    if (!spacing) throw new BadRequest("unknown_step");
    if (!width || !height || width > this.maxWidth || height > this.maxHeight) throw new BadRequest("bad_extent");
    if (center.some((metres) => Math.abs(metres) > RANGE_M)) throw new BadRequest("out_of_range");
    if (center.some((metres) => metres % spacing)) throw new BadRequest("off_grid");

    const salt = Buffer.from(`${seed}:${body}`).reduce(mix, 1);
    return new Float64Array(width * height).map((_, cell) => {
      const x = center[0] + ((cell % width) - Math.floor(width / 2)) * spacing;
      const y = center[1] + (Math.floor(cell / width) - Math.floor(height / 2)) * spacing;
      return OCTAVES.reduce((sum, [length, size]) => sum + size * noise(salt ^ length, x / length, y / length), 0);
    });
  }
}
