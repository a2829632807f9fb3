// The adapter base of the `terrain` suite, which has no host.

import { deflateSync } from "node:zlib";

import { Adapter } from "./adapter.mjs";
import { ARRAY_OF, bytesOf } from "./bytes.mjs";

const DEFLATE_FROM_CELLS = 2 ** 16;

/**
 * Extend this, declare your fields in `static inputs`, and throw `Rejected` for a bad request.
 *
 * `derive({seed, body_id, step_index, center, extent, min_wl_m, workers})` gives each declared field's values by its
 * name, flat or as rows. The seed is a decimal string. Under the capability `sparse`, every other key names a list of
 * features, each `{points: [[x, y], ...]}`.
 */
export class TerrainAdapter extends Adapter {
  static suite = "terrain";

  /** Drop every cached canvas, if there is a cache. */
  evict() {}

  async serveDerive(request) {
    const deflated = request.extent[0] * request.extent[1] >= DEFLATE_FROM_CELLS;
    const declared = this.constructor.inputs.fields ?? { height: { type: "f64" } };
    const result = { fields: {}, deflated, lists: {} };
    for (const [name, values] of Object.entries(await this.derive(request))) {
      if (Object.hasOwn(declared, name)) {
        const packed = bytesOf(typed(values, declared[name].type, name));
        result.fields[name] = (deflated ? deflateSync(packed, { level: 1 }) : packed).toString("base64");
      } else if (this.claims("sparse")) {
        result.lists[name] = [...values];
      }
    }
    return result;
  }
}

function typed(values, type, name) {
  const Kind = ARRAY_OF[type];
  if (values instanceof Kind) return values;
  const flat = typeof values[0] === "object" ? [].concat(...values.map((row) => [...row])) : values;
  const packed = /[iu]64/.test(type) ? Kind.from(flat, BigInt) : new Kind(flat);
  // A typed array wraps and truncates in silence, which would hide the very differences that the suite looks for.
  const wrong = type.startsWith("f") ? -1 : packed.findIndex((value, i) => value != flat[i]);
  if (wrong >= 0) throw new RangeError(`the field ${name} is declared ${type}, and holds ${flat[wrong]}`);
  return packed;
}
