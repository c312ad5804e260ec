// A second tab restores the draft that the first still shows. Some forms are sent just by leaving their page, so
// both tabs must go on showing the same: one that fell behind would store old text beside the new, or over it.
import { all, one } from "./dom.js";
import { changedNames, showFields, shownFields } from "./fields.js";

const SENT_BY_LEAVING = "form[data-saves-on-leaving]";

const otherTabs = new BroadcastChannel("drafts");

/** Which draft each form shows. Two that were begun apart have nothing to do with each other. */
const ids = /** @type {WeakMap<HTMLElement, number>} */ (new WeakMap());

/** @type {WeakSet<HTMLElement>} */
const followers = new WeakSet();

/** Whether a form only follows another tab's, so that it is for that tab to send. @param {HTMLElement} form */
export const isWrittenElsewhere = (form) => followers.has(form);

/** Call on restoring a draft. A tab that is still writing it answers. @param {HTMLElement} form @param {number} id */
export function shareDraft(form, id) {
  ids.set(form, id);
  otherTabs.postMessage({ id });
}

/** @param {HTMLElement} form */
export function draftIdOf(form) {
  if (!ids.has(form)) ids.set(form, Math.random());
  return ids.get(form);
}

/** Call after a form's draft has changed or ended. @param {HTMLFormElement} form */
export function tellOtherTabs(form) {
  followers.delete(form);
  const id = ids.get(form);
  if (id && form.matches(SENT_BY_LEAVING)) otherTabs.postMessage({ id, fields: shownFields(form) });
  if (changedNames(form).length === 0) ids.delete(form);
}

otherTabs.addEventListener("message", ({ data: { id, fields } }) => {
  const forms = /** @type {HTMLFormElement[]} */ (all(SENT_BY_LEAVING));
  const form = forms.find((each) => ids.get(each) === id);
  if (form && fields) follow(form, fields);
  else if (form && !followers.has(form)) tellOtherTabs(form);
});

/** @param {HTMLFormElement} form @param {import("./fields.js").Fields} fields */
function follow(form, fields) {
  followers.add(form);
  showFields(form, fields, Object.keys({ ...shownFields(form), ...fields }));
  if (changedNames(form).length === 0) {
    ids.delete(form);
    one(".draft-note", form)?.remove();
  }
  form.dispatchEvent(new Event("restored", { bubbles: true }));
}
