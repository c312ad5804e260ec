// Follows htmx's requests: which writes are on their way, and where a failure is shown.
// No form is redrawn, so nothing typed is lost.
import { create, onHtmx, one, toast } from "./dom.js";
import { clearProblem, failureIn, sentence, showProblem } from "./problems.js";

/** Browsers refuse to finish a larger request once its page has closed. */
export const KEEPALIVE_BYTES = 30_000;

/** @type {Set<object>} */
const writes = new Set();
/** @type {(() => void)[]} */
const waiting = [];

export const isSaving = () => writes.size > 0;

/** Resolves once every write has been answered. @returns {Promise<void>} */
export const saved = () => new Promise((resolve) => (isSaving() ? waiting.push(resolve) : resolve()));

/** @param {object} write */
export const startWrite = (write) => writes.add(write);

/** @param {object} write */
export function endWrite(write) {
  writes.delete(write);
  // htmx may start a queued write just after this one.
  setTimeout(() => {
    if (isSaving()) return;
    for (const resolve of waiting.splice(0)) resolve();
  });
}

/** @param {HtmxContext} context */
export const succeeded = (context) =>
  context.response !== undefined && context.response.status < 400 && !context.status.startsWith("error");

/** Whether nobody asked for the request, so that nobody waits for it. @param {HtmxContext} context */
const isQuiet = (context) => "quiet" in context.sourceElement.dataset;

/** @param {HtmxContext} context */
export const isWrite = (context) => context.request.method !== "GET" && !isQuiet(context);

onHtmx("before:request", (context) => {
  if (!isWrite(context)) return;
  startWrite(context);
  context.request.keepalive = String(context.request.body).length < KEEPALIVE_BYTES;
  const form = context.sourceElement.closest("form");
  if (!form) return;
  clearProblem(form);
  one(".state", form)?.replaceChildren("Saving…");
});

onHtmx("finally:request", (context) => {
  endWrite(context);
  const { signal } = context.request;
  const wasCancelled = signal.aborted && signal.reason !== "timeout";
  const wasSent = context.response !== undefined || context.status.startsWith("error");
  if (!wasSent || wasCancelled || succeeded(context) || context.hx?.redirect || isQuiet(context)) return;
  showFailure(context);
});

/** @param {HtmxContext} context */
function showFailure(context) {
  const failure = failureIn(context.text);
  if (!isWrite(context)) return toast(sentence(failure.message));
  const form = context.sourceElement.closest("form");
  if (!form?.isConnected) return toast(`Not saved. ${sentence(failure.message)}`);
  one(".state", form)?.replaceChildren(create("b", "error-mark", "Not saved"));
  showProblem(form, failure);
}
