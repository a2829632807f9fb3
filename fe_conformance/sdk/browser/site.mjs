// The project's files, as the relay serves them. `/` is the game's root.

const PROJECT = "/.fe/project/";
const texts = new Map();
const redirected = new Set();
let root = { asked: null, inProject: "" };

/** It blocks, so that `page.script` can run a file before it returns. */
function get(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.send();
  if (request.status === 400) throw new Error(request.responseText);
  if (request.status !== 200) throw new Error(`${fileOf(url)} is no file of the project`);
  return request.responseText;
}

export const urlOf = (file) => new URL(file, location.origin).href;

/** The file at an address, from the project's folder. Null for the SDK's own. */
export function fileOf(url) {
  const path = decodeURI(new URL(url, location.origin).pathname);
  if (path.startsWith("/.fe/")) return path.startsWith(PROJECT) ? path.slice(PROJECT.length) : null;
  return root.inProject === "." ? path.slice(1) : root.inProject + path;
}

/** `folder` is named from the adapter's own. */
export function setRoot(folder) {
  if (folder === root.asked) return;
  root = { asked: folder, inProject: get(`/.fe/root?${new URLSearchParams({ folder })}`) };
  texts.clear();
}

export function textOf(url) {
  if (!texts.has(url)) texts.set(url, get(url));
  return texts.get(url);
}

/** From now on the file is served so that this function looks for a replacement in the page's `feRedirects`. */
export function allowRedirect(url, name) {
  if (!/^[A-Za-z_$][\w$]*$/.test(name)) throw new TypeError(`${JSON.stringify(name)} is not a function's name`);
  const query = String(new URLSearchParams({ file: new URL(url).pathname, name }));
  if (redirected.has(root.inProject + query)) return;
  get(`/.fe/redirect?${query}`);
  redirected.add(root.inProject + query);
}
