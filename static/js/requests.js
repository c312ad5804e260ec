// Tracks writes in flight, and shows each failure where it happened. No form is redrawn, so nothing typed is lost.
import { all, create, isModified, on, onHtmx, one, reveal, toast } from "./dom.js";

/** @type {Set<HtmxContext>} */
const writes = new Set();
/** @type {(() => void)[]} */
let waiting = [];

export const isSaving = () => writes.size > 0;

/** Resolves once every write has been answered. @returns {Promise<void>} */
export const saved = () => new Promise((resolve) => (isSaving() ? waiting.push(resolve) : resolve()));

/** @param {HtmxContext} context */
export const succeeded = (context) => context.response !== undefined && context.response.status < 400 && !context.status.startsWith("error");

/** @param {HtmxContext} context */
const isWrite = (context) => context.request.method !== "GET" && !("quiet" in context.sourceElement.dataset);

/** @param {HtmxContext} context */
const formOf = (context) => context.sourceElement.closest("form");

onHtmx("before:request", (context) => {
  if (!isWrite(context)) return;
  writes.add(context);
  const keepaliveLimit = 30_000; // browsers refuse large ones
  context.request.keepalive = String(context.request.body).length < keepaliveLimit;
  const form = formOf(context);
  if (!form) return;
  form.classList.remove("failed");
  for (const old of all(".problem", form)) old.remove();
  for (const field of all("[aria-invalid]", form)) field.ariaInvalid = null;
  one(".state", form)?.replaceChildren("Saving…");
});

onHtmx("finally:request", (context) => {
  const cancelled = context.request.signal.aborted && context.request.signal.reason !== "timeout";
  const sent = context.response !== undefined || context.status.startsWith("error");
  if (sent && !cancelled && !succeeded(context) && !context.hx?.redirect && !("quiet" in context.sourceElement.dataset)) showFailure(context);
  writes.delete(context);
  // htmx starts the next queued write just after this event.
  setTimeout(() => {
    if (isSaving()) return;
    waiting.forEach((resolve) => resolve());
    waiting = [];
  });
});

/** @param {HtmxContext} context @returns {{message: string, field?: string, code?: string}} */
function failureOf(context) {
  try {
    const failure = JSON.parse(context.text ?? "");
    if (failure.message) return failure;
  } catch {
    // Not our own reply: no answer at all, or a proxy's.
  }
  return { message: "the server can’t be reached; what you typed is still here", code: "unavailable" };
}

/** @param {HtmxContext} context */
function showFailure(context) {
  const failure = failureOf(context);
  const text = `${failure.message[0].toUpperCase()}${failure.message.slice(1)}.`;
  const form = formOf(context);
  if (!form?.isConnected || !isWrite(context)) return toast(isWrite(context) ? `Not saved. ${text}` : text);

  form.classList.add("failed");
  const problem = create("p", "problem", text);
  problem.role = "alert";
  const state = one(".state", form);
  state?.replaceChildren(create("b", "error-mark", "Not saved"));
  if (failure.code === "unavailable" && "autosave" in form.dataset) state?.append(create("button", "link", "Retry"));

  const name = CSS.escape(failure.field ?? "");
  const field = one(`[data-field="${name}"]`, form) ?? one(`[name="${name}"]:not([type=hidden])`, form);
  if (field?.matches("input, textarea, select")) field.ariaInvalid = "true";
  const home = (field ?? state)?.closest(".field, fieldset, [data-field]");
  if (home) home.append(problem);
  else (state ?? one(".actions", form))?.before(problem);
  if (!problem.isConnected) form.append(problem);
  reveal(problem);
  problem.scrollIntoView({ block: "nearest" });
  form.dispatchEvent(new CustomEvent("refused", { bubbles: true, detail: field }));
}

// Leaving waits for what is being saved, and a save that fails keeps the reviewer here to see it.
on("click", "a[href]:not([target], [data-select-span], [role=treeitem])", (link, event) => {
  if (!isSaving() || isModified(event)) return;
  event.preventDefault();
  saved().then(() => one("form.failed[data-autosave]") ?? location.assign(link.getAttribute("href") ?? ""));
});
