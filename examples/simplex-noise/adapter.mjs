// A height field made of simplex-noise's 2D noise.
import { createHash } from "node:crypto";

import { createNoise2D } from "simplex-noise";

const { Rejected, TerrainAdapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);

const RANGE_M = 2 ** 32;
// The wavelength in metres and the amplitude of each octave.
const OCTAVES = [
  [3_000_000, 1000],
  [20_000, 100],
  [100, 5],
];

// The library takes no seed, only a source of random numbers, of which it draws 255.
function randomFrom(seed) {
  const bytes = createHash("shake256", { outputLength: 4 * 255 }).update(seed).digest();
  let drawn = 0;
  return () => bytes.readUInt32LE(4 * drawn++) / 2 ** 32;
}

class Heights extends TerrainAdapter {
  static inputs = { fields: { height: { type: "f64", smooth: true } }, seed_bits: 64, range_m: RANGE_M };

  derive({ seed, step_index, center, extent }) {
    const { spacings, max_width, max_height } = this.params;
    const [spacing, [width, height]] = [spacings[step_index], extent];
    if (!spacing) throw new Rejected("unknown_step");
    if (!width || !height || width > max_width || height > max_height) throw new Rejected("bad_extent");
    if (center.some((metres) => Math.abs(metres) > RANGE_M)) throw new Rejected("out_of_range");
    const [xs, ys] = extent.map((side, axis) =>
      Array.from({ length: side }, (_, i) => (Math.floor(center[axis] / spacing) + i - (side >> 1)) * spacing),
    );
    const noise = createNoise2D(randomFrom(seed));
    const heightAt = (x, y) => OCTAVES.reduce((sum, [length, size]) => sum + size * noise(x / length, y / length), 0);
    return { height: ys.map((y) => xs.map((x) => heightAt(x, y))) };
  }
}

serve(Heights);
