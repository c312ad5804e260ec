// Leaving waits for what is being saved, and a refusal keeps the person here until they have dealt with it.
import { all, isModified, on, onHtmx, one, reveal, TEXT_FIELD, toast } from "./dom.js";
import { changedNames } from "./fields.js";
import { isSaving, saved } from "./requests.js";
import { isWrittenElsewhere } from "./shared-drafts.js";

const refusal = () => one("form.failed[data-autosave] .problem") ?? unsent().map(problemIn).find(Boolean);

/** @param {HTMLElement} form */
const problemIn = (form) => one(".problem", form);

/** The forms that have a button to save with, but whose text someone who moves on means to keep. */
function unsent() {
  const forms = /** @type {HTMLFormElement[]} */ (all("form[data-saves-on-leaving]"));
  const own = forms.filter((form) => !isWrittenElsewhere(form));
  return own.filter((form) => changedNames(form).some((name) => form.dataset.savesOnLeaving?.includes(name)));
}

export const isHeldBack = () => isSaving() || Boolean(refusal()) || unsent().length > 0;

/** Whether the person went back to writing after they asked to leave. What they have so far is not for sending. */
let isWritingAgain = false;

for (const type of ["focusin", "input"]) on(type, TEXT_FIELD, () => (isWritingAgain = true));

function stayToWrite() {
  toast("You are still here, since you went on writing.");
  return false;
}

/** Resolves once everything is saved. It is false if something wasn't, which it points at, or if they write on. */
export async function mayLeave() {
  one("form[data-autosave] :is(input, textarea):focus")?.blur(); // which saves it
  isWritingAgain = false;
  await saved();
  if (isWritingAgain) return stayToWrite();
  for (const form of unsent()) form.requestSubmit();
  await new Promise((resolve) => setTimeout(resolve)); // for htmx to start them
  await saved();
  const problem = refusal();
  if (!problem) return !isWritingAgain || stayToWrite();
  reveal(problem);
  problem.scrollIntoView({ block: "nearest" });
  toast("A change isn’t saved. Save or discard it first.");
  return false;
}

const STAYS_ON_PAGE = '[download], [href^="#"], [hx-get], .menu a';
const GIVE_UP_MS = 15_000;

let isClosed = false;

export const isChangingPage = () => isClosed;

/** On a slow network the old page lingers. A key meant for the next one must not score this one. */
function closeForms() {
  const forms = all("form[data-autosave], #rubric");
  for (const form of forms) form.inert = true;
  isClosed = true;
  // The person may have stopped the page from loading.
  setTimeout(() => {
    for (const form of forms) form.inert = false;
    isClosed = false;
  }, GIVE_UP_MS);
}

/** Whether the dashboard itself is changing the page. Drafts are kept, so that needs no warning. */
let isOnItsWay = false;

on("click", "a[href]:not([target], [data-select-span], [role=treeitem])", async (link, event) => {
  if (isModified(event)) return;
  if (isHeldBack()) {
    event.preventDefault();
    if (await mayLeave()) link.click();
    return;
  }
  isOnItsWay = true;
  if (!event.defaultPrevented && !link.matches(STAYS_ON_PAGE)) closeForms();
  setTimeout(() => (isOnItsWay = false), 1000); // a download, or a link within the page, leaves it open
});

onHtmx("after:request", (context) => {
  isOnItsWay ||= Boolean(context.hx?.redirect);
});

document.addEventListener("redirect", (event) => {
  isOnItsWay = true;
  location.assign(/** @type {CustomEvent} */ (event).detail);
});

addEventListener("beforeunload", (event) => {
  const forms = /** @type {HTMLFormElement[]} */ (all("form[data-draft]"));
  const hasUnsavedWork = isHeldBack() || forms.some((form) => changedNames(form).length > 0);
  if (hasUnsavedWork && !isOnItsWay) event.preventDefault();
});

// A page that Back takes from the browser's memory shows the data as it once was.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  isOnItsWay = true;
  location.reload();
});
