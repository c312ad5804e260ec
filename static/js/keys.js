// The keyboard map. A control names its own key with data-key; the rest is here.
import { undo } from "./autosave.js";
import { all, one, reveal, TEXT_FIELD } from "./dom.js";
import { answer, comment, leaveField, moveQuestion, typeNext } from "./questions.js";
import { isAdvancing } from "./review.js";
import { currentRow, moveRow } from "./rows.js";
import { activeTree } from "./selection.js";
import { resumeTyping, takeAsTyping } from "./typing.js";

/** @param {number} step */
const move = (step) => (activeTree() ? activeTree()?.move(step) : moveRow(step));

/** @type {Record<string, () => unknown>} */
const actions = {
  j: () => move(1),
  k: () => move(-1),
  J: () => moveQuestion(1),
  K: () => moveQuestion(-1),
  c: comment,
  u: undo,
};

resumeTyping(press);

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.defaultPrevented) return;
  const isHandled = handle(event, /** @type {HTMLElement} */ (event.target));
  if (isHandled) event.preventDefault();
});

/**
 * Acts on a key, and reports whether the browser should leave it alone.
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 */
function handle(event, target) {
  const { key } = event;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey; // with Alt it may be AltGr, which types [ and ]
  const isBrowsers = isCommand || (event.altKey && /^(\w|Arrow\w+)$/.test(key));
  if (key === "Enter" && event.repeat) return !target.matches("textarea");
  if (key === "Enter" && isCommand) return submit(target);
  if (isBrowsers || one("dialog[open]")) return false;
  if (!target.matches(TEXT_FIELD) && takeAsTyping(key, press)) return true;
  if (key === "Escape") return !event.repeat && escape(target);
  if (key === "-" && target.matches("[data-no-minus]:placeholder-shown")) return !event.repeat && answer(key);
  // Enter leaves no text field, since people type on after it. Nor does it submit a whole review.
  if (target.matches(TEXT_FIELD)) return key === "Enter" && target.matches("#rubric input.typed");
  if (key === "Enter") return !target.matches("a, button, summary") && enter();
  const wouldActUnseen = isAdvancing() || (event.repeat && !"jk".includes(key));
  return !wouldActUnseen && press(key);
}

/** @param {string} key */
function press(key) {
  const controls = all(`[data-key="${CSS.escape(key)}"]`);
  const control = controls.find((each) => !each.closest("[data-row]:not(.current), [inert]"));
  if (control?.matches(TEXT_FIELD)) {
    reveal(control);
    control.closest(".spans")?.dispatchEvent(new Event("wanted", { bubbles: true }));
    control.focus();
    if (control instanceof HTMLTextAreaElement) control.selectionStart = control.value.length;
  } else if (control) {
    control.click();
  } else if (Object.hasOwn(actions, key)) {
    actions[key]();
  } else {
    return key.length === 1 && answer(key);
  }
  return true;
}

/** @param {HTMLElement} field */
function leave(field) {
  if (field.matches(".question :is(.typed, .comment)")) leaveField(field);
  else if (field.closest("#pane")) one("#pane")?.focus({ preventScroll: true });
  else field.blur();
}

/** @param {HTMLElement} target */
function submit(target) {
  const form = /** @type {HTMLFormElement | null} */ (target.closest("form") ?? one("#rubric"));
  const dialog = one("dialog[open]");
  if (dialog && !dialog.contains(form)) return true; // the form is out of sight
  if (!form) return goOn();
  if ("autosave" in form.dataset && target.matches(".typed")) typeNext(target); // leaving a field saves it
  else if ("autosave" in form.dataset && target.matches(TEXT_FIELD)) leave(target);
  else form.requestSubmit();
  return true;
}

/** Moves past a step that has nothing to submit, and reports whether there was one. */
function goOn() {
  const next = one("[data-goes-on]");
  next?.click();
  return Boolean(next);
}

/** @param {HTMLElement} target */
function escape(target) {
  const menu = /** @type {HTMLDetailsElement | null} */ (one("details.menu[open]"));
  if (menu) {
    menu.open = false;
    one("summary", menu)?.focus();
  } else if (target.matches("input, textarea, select")) {
    leave(target);
  } else {
    return press("Escape");
  }
  return true;
}

function enter() {
  const row = currentRow();
  const link = row && one("[data-row-link]", row);
  if (link) link.click();
  else activeTree()?.toggle();
  return Boolean(link || activeTree());
}
