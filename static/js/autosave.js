// Gives each form with data-autosave a Saver, and tells it what the person does.
import { all, on, one } from "./dom.js";
import { keyOf } from "./drafts.js";
import { released } from "./pointer.js";
import { saved } from "./requests.js";
import { Saver } from "./saver.js";

const FORM = "form[data-autosave]";

/** @type {WeakMap<HTMLElement, Saver>} */
const savers = new WeakMap();
/** The form that the undo key goes to. @type {Saver | undefined} */
let lastUsed;

/** @param {Element} element the form, or anything in it */
function saverOf(element) {
  const form = /** @type {HTMLFormElement} */ (element.closest(FORM));
  const saver = savers.get(form) ?? new Saver(form);
  savers.set(form, saver);
  return saver;
}

/** @param {Element} element */
function use(element) {
  lastUsed = saverOf(element);
  return lastUsed;
}

/** Takes back the last change, and goes to where it was made. */
export async function undo() {
  await saved();
  if (!lastUsed?.form.isConnected) return;
  lastUsed.undo();
  const question = one(".question", lastUsed.form);
  question?.focus();
  question?.dispatchEvent(new Event("undone", { bubbles: true }));
}

const TYPED = `${FORM} [name]:not([type=radio])`;

on("input", TYPED, (/** @type {HTMLInputElement} */ control) => use(control).touch(control.name));
on("change", TYPED, (control) => use(control).commit());

// A click on the value that is already shown fires no change, but on a stale page it is one.
on("click", `${FORM} [type=radio]`, (/** @type {HTMLInputElement} */ radio) => {
  const saver = use(radio);
  saver.touch(radio.name);
  radio.dispatchEvent(new Event("input", { bubbles: true })); // the browser's own comes after the request has gone
  saver.commit();
});

on("submit", FORM, (form, event) => {
  event.preventDefault();
  use(form).submit();
});

on("click", `${FORM} [data-clear]`, (button) => use(button).delete());
on("click", `${FORM} [data-undo]`, (button) => {
  use(button);
  undo();
});
on("restored", FORM, (form) => saverOf(form).draw());

// The person's other tabs follow each save, but for rows that are still to be answered. A key answers those one after
// another, and would replace unawares a value that had slipped in. Left as they are, they are refused when they save.
const STILL_TO_ANSWER = "[data-moves-on] form:not(.stored)";
const otherTabs = new BroadcastChannel("saves");

on("saved", FORM, (form, event) => {
  otherTabs.postMessage({ key: keyOf(form), reply: /** @type {CustomEvent} */ (event).detail });
});

otherTabs.addEventListener("message", async ({ data }) => {
  await released();
  const form = all(FORM).find((each) => keyOf(each) === data.key);
  if (form && !form.matches(STILL_TO_ANSWER)) saverOf(form).follow(data.reply);
});

// While the person was away, someone else may have changed what this page still calls saved.
addEventListener("focus", () => {
  for (const form of all(`${FORM}:has(.saved)`)) saverOf(form).refresh();
});
