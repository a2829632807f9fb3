// The base of the adapters whose implementation may be a browser game.

import { Adapter } from "../adapter.mjs";
import { NODE_FLAGS } from "./loader.mjs";

/** A subclass gives `openPage()`. */
export class PageAdapter extends Adapter {
  static nodeFlags = NODE_FLAGS;
  #page = null;

  /** The tab into which the game's files are loaded. It opens at its first use. */
  get page() {
    return (this.#page ??= this.openPage());
  }

  /** The page, or null if it was never used. */
  get openedPage() {
    return this.#page;
  }

  async serveStart() {
    await this.start();
    await this.#page?.ready();
  }
}
