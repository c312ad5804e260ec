// The keyboard map. A control names its own key with data-key; the rest is here.
import { all, one, reveal } from "./dom.js";
import { answer, comment, moveOn, moveQuestion } from "./questions.js";
import { isAdvancing } from "./review.js";
import { currentRow, moveRow } from "./rows.js";
import { activeTree } from "./selection.js";

const TEXT_FIELD = "textarea, select, input:not([type=radio], [type=checkbox])";

/** @param {number} step */
const move = (step) => (activeTree() ? activeTree()?.move(step) : moveRow(step));

/** @type {Record<string, () => unknown>} */
const actions = { j: () => move(1), k: () => move(-1), J: () => moveQuestion(1), K: () => moveQuestion(-1), c: comment };

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || event.defaultPrevented) return;
  const commanded = (event.ctrlKey || event.metaKey) && !event.altKey; // with Alt it may be AltGr, which types [ and ]
  let handled = false;
  if (event.key === "Enter" && commanded) handled = !event.repeat && submit(target);
  else if (commanded || (event.altKey && /^(\w|Arrow\w+)$/.test(event.key)) || one("dialog[open]")) return;
  else if (event.key === "Escape") handled = escape(target);
  else if (target.matches(TEXT_FIELD)) handled = event.key === "Enter" && enterInField(target, event.shiftKey);
  else if (event.key === "Enter") handled = !target.matches("a, button, summary") && enter();
  else if (isAdvancing() || (event.repeat && !"jk".includes(event.key))) handled = false; // it would answer an item unseen
  else handled = press(event.key);
  if (handled) event.preventDefault();
});

/** @param {string} key */
function press(key) {
  if (Object.hasOwn(actions, key)) {
    actions[key]();
    return true;
  }
  const controls = all(`[data-key="${CSS.escape(key)}"]`);
  const control = controls.find((each) => !each.closest("[data-row]:not(.current)"));
  if (!control) return key.length === 1 && answer(key);
  if (control.matches(TEXT_FIELD)) {
    reveal(control);
    control.closest(".spans")?.dispatchEvent(new Event("wanted", { bubbles: true }));
    control.focus();
  } else control.click();
  return true;
}

/** @param {HTMLElement} target */
function submit(target) {
  const form = /** @type {HTMLFormElement | null} */ (target.closest("form") ?? one("#rubric"));
  if (form && "autosave" in form.dataset && target.matches(TEXT_FIELD)) target.blur(); // which saves it
  else form?.requestSubmit();
  return form !== null;
}

/** @param {HTMLElement} target */
function escape(target) {
  const menu = /** @type {HTMLDetailsElement | null} */ (one("details.menu[open]"));
  if (menu) {
    menu.open = false;
    one("summary", menu)?.focus();
  } else if (target.matches("input, textarea, select")) target.blur();
  else return press("Escape");
  return true;
}

/** Enter finishes a question's value or comment. @param {HTMLElement} field @param {boolean} shifted */
function enterInField(field, shifted) {
  const question = /** @type {HTMLElement | null} */ (field.closest(".question"));
  if (!question || shifted) return false;
  field.blur();
  if (field.matches(".typed")) moveOn(question);
  return true;
}

function enter() {
  const link = one("[data-row-link]", currentRow() ?? document.createElement("div"));
  if (link) link.click();
  else activeTree()?.toggle();
  return Boolean(link || activeTree());
}
