// A second tab restores the draft that the first still shows. Some forms are sent just by leaving their page, so
// both tabs must go on showing the same: one that fell behind would store old text beside the new, or over it.
import { all, one } from "./dom.js";
import { changedNames, showFields, shownFields } from "./fields.js";

const SENT_BY_LEAVING = "form[data-saves-on-leaving]";

const otherTabs = new BroadcastChannel("drafts");

/** Which draft each form shows. Two that were begun apart have nothing to do with each other. */
const ids = /** @type {WeakMap<HTMLElement, number>} */ (new WeakMap());

/** @param {HTMLElement} form @param {number} id */
export const shareDraft = (form, id) => ids.set(form, id);

/** @param {HTMLElement} form */
export function draftIdOf(form) {
  if (!ids.has(form)) ids.set(form, Math.random());
  return ids.get(form);
}

/** Call after a form's draft has changed or ended. @param {HTMLFormElement} form */
export function tellOtherTabs(form) {
  const id = ids.get(form);
  if (id && form.matches(SENT_BY_LEAVING)) otherTabs.postMessage({ id, fields: shownFields(form) });
  if (changedNames(form).length === 0) ids.delete(form);
}

otherTabs.addEventListener("message", ({ data: { id, fields } }) => {
  const forms = /** @type {HTMLFormElement[]} */ (all(SENT_BY_LEAVING));
  const form = forms.find((each) => ids.get(each) === id);
  if (!form) return;
  showFields(form, fields, Object.keys({ ...shownFields(form), ...fields }));
  if (changedNames(form).length === 0) {
    ids.delete(form);
    one(".draft-note", form)?.remove();
  }
  form.dispatchEvent(new Event("restored", { bubbles: true }));
});
