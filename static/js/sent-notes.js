// A note leaves its form the moment it is sent, so that the next one can be typed however slow the network is.
// It travels in a copy of the form, which holds it as a draft, and shows any refusal, until the server has it.
import { all, on, onContent, onHtmx, one } from "./dom.js";
import { discardDraft, draftsUnder, moveDraft, removeDraftNote, restoreOnce } from "./drafts.js";
import { changedNames } from "./fields.js";
import { succeeded } from "./requests.js";

const FOR_WRITING = "form:is(.new-note, .reply):not(.sent)";

/** A note that is sent twice under one key is stored once. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {HTMLFormElement} form @param {string} key */
function copyOf(form, key) {
  const copy = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  copy.classList.add("sent");
  copy.dataset.draft = `${form.dataset.draft}/${key}`;
  copy.append(Object.assign(document.createElement("input"), { type: "hidden", name: "key", value: key }));
  removeDraftNote(copy);
  form.after(copy);
  htmx.process(copy);
  return copy;
}

on("submit", FOR_WRITING, (/** @type {HTMLFormElement} */ form, event) => {
  event.preventDefault();
  event.stopImmediatePropagation();
  // The next note is typed here, and on the button its letters would be shortcuts.
  if (form.contains(document.activeElement)) one("textarea", form)?.focus();
  if (changedNames(form).length === 0) return retryBeside(form);
  const copy = copyOf(form, newKey());
  moveDraft(form, copy);
  copy.requestSubmit();
});

/** With nothing new to send, asking again means the notes that failed. @param {HTMLElement} form */
function retryBeside(form) {
  const failed = /** @type {HTMLFormElement[]} */ (all(":scope > .sent.failed", form.parentElement ?? form));
  for (const copy of failed) copy.requestSubmit();
}

onHtmx("finally:request", (context) => {
  const form = context.sourceElement;
  if (form.matches("form.sent") && succeeded(context)) one(".state", form)?.replaceChildren();
});

on("click", "[data-discard-note]", (/** @type {HTMLButtonElement} */ button) => {
  if (button.form) discardDraft(button.form);
});

// A copy is emptied once its note is stored or discarded.
on("restored", "form.sent", (/** @type {HTMLFormElement} */ copy) => {
  if (changedNames(copy).length > 0) return;
  const hadFocus = copy.contains(document.activeElement);
  const forWriting = copy.parentElement && one(FOR_WRITING, copy.parentElement);
  if (hadFocus && forWriting) one("textarea", forWriting)?.focus();
  queueMicrotask(() => copy.remove()); // once the other listeners have heard
});

/** @type {WeakSet<HTMLElement>} */
const seen = new WeakSet();

// The page may have been left while notes were on their way. Those that didn't arrive come back.
onContent(() => {
  for (const form of /** @type {HTMLFormElement[]} */ (all(FOR_WRITING))) {
    if (seen.has(form)) continue;
    seen.add(form);
    for (const key of draftsUnder(form)) bringBack(form, key);
  }
});

/** @param {HTMLFormElement} form @param {string} key */
function bringBack(form, key) {
  const copy = copyOf(form, key);
  const hasArrived = one(`.note[data-sent-as="${CSS.escape(key)}"]`);
  restoreOnce(copy);
  if (hasArrived) discardDraft(copy);
}
