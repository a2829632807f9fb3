// The base of the suites that also run in a browser, for an adapter that is started in the wrong one of the two.

import { Adapter } from "./adapter.mjs";

export class PagelessAdapter extends Adapter {
  get page() {
    throw new Error(
      "this.page exists only in the browser. In the config, replace `command: [node, adapter.mjs]` " +
        "with `page: adapter.mjs`. See docs/browser.md",
    );
  }
}
