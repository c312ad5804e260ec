// A write that is asked for twice by accident is sent once.
import { on, onHtmx } from "./dom.js";
import { isWrite, succeeded } from "./requests.js";

/** Nobody has seen what came of a write, and decided on another, in less. */
const ACCIDENT_MS = 400;

/** @type {{action: unknown, context: HtmxContext, doneAt?: number} | undefined} */
let last;

/** A control that its own reply replaces, like Skip, names itself with data-action. @param {HtmxContext} context */
const actionOf = ({ sourceElement }) => sourceElement.dataset.action ?? sourceElement;

/** @param {HtmxContext} context */
const isAskedFor = (context) => isWrite(context) && ["click", "submit"].includes(context.sourceEvent?.type ?? "");

onHtmx("config:request", (context, event) => {
  const isTooSoon = performance.now() < (last?.doneAt ?? Infinity) + ACCIDENT_MS;
  if (isAskedFor(context) && last?.action === actionOf(context) && isTooSoon) event.preventDefault();
});

onHtmx("before:request", (context) => {
  if (isAskedFor(context)) last = { action: actionOf(context), context };
});

onHtmx("finally:request", (context) => {
  if (last?.context !== context) return;
  const isLeaving = context.hx?.redirect; // the old page stays usable while the next one loads
  if (!succeeded(context)) last = undefined;
  else if (!isLeaving) last.doneAt = performance.now();
});

// What is sent after more was entered is a new request.
on("input", "form", () => {
  if (last?.doneAt) last = undefined;
});
