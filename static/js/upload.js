// Posts a form with a file, which the browser reads from disk as it goes. fetch can't say how far it has got.
import { failureIn } from "./problems.js";

/** @typedef {import("./problems.js").Failure} Failure */
/** @typedef {{html: DocumentFragment, failure?: undefined} | {html?: undefined, failure: Failure}} Reply */
/** @typedef {{signal?: AbortSignal, onProgress?: (share: number) => void}} Watching */

const TOO_LARGE = 413;

/**
 * @param {string} url
 * @param {string[][]} fields names and values
 * @param {File} file
 * @param {Watching} [watching]
 * @returns {Promise<Reply>}
 */
export async function upload(url, fields, file, { signal, onProgress } = {}) {
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  body.append("file", file); // last, since the server starts on it at once

  const request = new XMLHttpRequest();
  request.open("POST", url);
  request.setRequestHeader("HX-Request", "true"); // for errors as JSON
  request.setRequestHeader("HX-Current-URL", location.href);
  request.upload.addEventListener("progress", (event) => onProgress?.(event.loaded / event.total));
  signal?.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(body);
  });

  const signIn = request.getResponseHeader("HX-Redirect");
  if (signIn) document.dispatchEvent(new CustomEvent("redirect", { detail: signIn }));
  if (signIn) return { failure: { message: "sign in again, then choose the file" } };
  if (request.status === 200) return { html: parse(request.responseText) };
  return { failure: await failureOf(request, file) };
}

/** @param {string} html */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** @param {XMLHttpRequest} request @param {File} file @returns {Promise<Failure>} */
async function failureOf(request, file) {
  if (request.getResponseHeader("Content-Type")?.includes("json")) return failureIn(request.responseText);
  if (request.status === TOO_LARGE) {
    return { message: "a proxy in front of Divergent refuses a file this large; gzip it, or use div import" };
  }
  if (await isReadable(file)) return { message: "the connection was lost", code: "unavailable" };
  return { message: "this is a folder, or the file has changed since it was chosen; choose it again" };
}

/** @param {File} file */
async function isReadable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
    return true;
  } catch {
    return false;
  }
}
