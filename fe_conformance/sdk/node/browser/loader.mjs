// Runs a game's files in a page's own context, as classic scripts or as ES modules.

import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import vm from "node:vm";

export const NODE_FLAGS = [
  "--experimental-vm-modules",
  "--experimental-import-meta-resolve",
  "--disable-warning=ExperimentalWarning",
];

const REDIRECTS = "__feRedirects";
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** Compiled scripts by file. They hold code and no state, so each page is spared compiling them again. */
const scripts = new Map();

export class Loader {
  #context;
  #page;
  #modules = new Map();
  /** Modules link one graph at a time: Node refuses to link one that another import is still linking. */
  #linking = Promise.resolve();
  #redirects = new Map();
  #loaded = new Set();

  constructor(context, page) {
    // V8's cache would hold on to every module ever compiled, and with it that module's whole page.
    v8.setFlagsFromString("--no-compilation-cache");
    this.#context = context;
    this.#page = page;
    Object.defineProperty(page.window, REDIRECTS, { value: [] });
  }

  script(url) {
    const text = this.#source(url);
    const filename = fileURLToPath(url);
    let script = scripts.get(filename)?.text === text && scripts.get(filename).script;
    if (!script) {
      // A script that may import is tied to its page's modules, so no other page can share it.
      const imports = /\bimport\b/.test(text);
      script = new vm.Script(text, { filename, importModuleDynamically: imports ? this.#importerFor(url) : undefined });
      if (!imports) scripts.set(filename, { text, script });
    }
    script.runInContext(this.#context);
  }

  async module(url) {
    const module = this.#compiled(url);
    const link = () => module.status === "unlinked" && module.link(this.#link);
    await (this.#linking = this.#linking.then(link, link));
    await module.evaluate();
    return module;
  }

  redirect(url, name, replacement) {
    if (!IDENTIFIER.test(name)) throw new TypeError(`${JSON.stringify(name)} is not a function's name`);
    if (this.#loaded.has(url.href)) throw new Error(`redirect ${name} before the file is loaded`);
    const index = this.#page.window[REDIRECTS].push(replacement) - 1;
    this.#redirects.set(url.href, [...(this.#redirects.get(url.href) ?? []), [name, `${REDIRECTS}[${index}]`]]);
  }

  #link = (specifier, parent) => this.#compiled(this.#resolve(specifier, parent.identifier));

  #importerFor(url) {
    return (specifier) => this.module(this.#resolve(specifier, url.href));
  }

  #resolve(specifier, parent) {
    const { imports } = this.#page;
    if (Object.hasOwn(imports, specifier)) return this.#page.locate(imports[specifier]);
    if (specifier.startsWith("/")) return withEnding(this.#page.locate(specifier));
    if (specifier.startsWith(".")) return withEnding(new URL(specifier, parent));
    const url = new URL(import.meta.resolve(specifier, parent));
    if (url.protocol !== "file:") {
      throw new Error(`${fileURLToPath(parent)} imports ${specifier}, which is no file. Map it in page.imports`);
    }
    return url;
  }

  #compiled(url) {
    if (!this.#modules.has(url.href)) {
      const source = this.#source(url);
      const isJson = url.pathname.endsWith(".json");
      const options = {
        context: this.#context,
        identifier: url.href,
        initializeImportMeta: (meta) => Object.assign(meta, { url: url.href }),
        importModuleDynamically: this.#importerFor(url),
      };
      try {
        const text = isJson ? `export default JSON.parse(${JSON.stringify(source)});` : source;
        this.#modules.set(url.href, new vm.SourceTextModule(text, options));
      } catch (error) {
        throw new SyntaxError(`${fileURLToPath(url)}: ${error.message}`);
      }
    }
    return this.#modules.get(url.href);
  }

  #source(url) {
    let text = readFileSync(url, "utf8").replace(/^\uFEFF/, "");
    const file = url.href.replace(/[?#].*/, "");
    this.#loaded.add(file);
    for (const [name, replacement] of this.#redirects.get(file) ?? []) {
      const changed = redirected(text, name, replacement);
      if (changed === text) throw new Error(`${fileURLToPath(url)} declares no function ${name} to redirect`);
      text = changed;
    }
    return text;
  }
}

export const isFile = (url) => url.protocol === "file:" && statSync(url, { throwIfNoEntry: false })?.isFile();

/** A game that is built with a bundler may leave the ending out. */
const withEnding = (url) => ["", ".js", ".mjs", "/index.js"].map((end) => new URL(url.href + end)).find(isFile) ?? url;

/** Gives the name to the replacement and renames the original, so it works on a constant or private function too. */
function redirected(text, name, replacement) {
  const literal = name.replaceAll("$", "\\$");
  const notAValue = "(?<![=(:,][ \\t]*(?:async\\s+)?)";
  const declaration = new RegExp(`\\b${notAValue}(?:async\\s+)?function\\s+${literal}(?=\\s*\\()`, "g");
  const variable = new RegExp(`\\b(?:const|let|var)\\s+${literal}(?=\\s*=)`, "g");
  return text
    .replace(declaration, (head) => `${head}(...args) { return ${replacement}.apply(this, args); } ${head}$original`)
    .replace(variable, (head) => `${head} = ${replacement}, ${name}$original`);
}
