// The adapter base of the `fog` suite, for a page.

import { FogAdapter as Operations } from "../node/fog.mjs";
import { withPage } from "./adapter.mjs";

/** Extend this, and load the game into `this.page`. The methods to write are those of the Node SDK's class. */
export class FogAdapter extends withPage(Operations) {
  static recordsStorage = true;
  // This suite opens thousands of pages, and looks at none of them.
  static rendering = false;
}
