// Keeps what is typed in a form with data-draft until the server has it: through a reload, a lost connection or a new sign-in.
import { all, create, on, onContent, onHtmx, one, reveal } from "./dom.js";
import { succeeded } from "./requests.js";

const PREFIX = "draft:";
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

/** @typedef {HTMLInputElement} Field also a textarea or a select, which have what is used here */

/** @param {HTMLElement} form */
const keyOf = (form) => `${PREFIX}${document.body.dataset.author}:${form.dataset.draft}`;

/** @param {HTMLElement} form @returns {Field[]} */
const fieldsOf = (form) => all("input[name]:not([type=hidden]), textarea[name], select[name]", form);

/** @param {Field} field */
const isTick = (field) => field.type === "radio" || field.type === "checkbox";

/** @param {HTMLElement} form @returns {[string, string][]} */
export const readFields = (form) => fieldsOf(form).filter((field) => !isTick(field) || field.checked).map((field) => [field.name, field.value]);

/** @param {HTMLElement} form @param {[string, string][]} entries */
export function writeFields(form, entries) {
  const left = [...entries];
  for (const field of fieldsOf(form)) {
    const at = left.findIndex(([name, value]) => name === field.name && (!isTick(field) || value === field.value));
    if (isTick(field)) field.checked = at >= 0;
    else field.value = left[at]?.[1] ?? "";
    if (at >= 0) left.splice(at, 1);
  }
}

/**
 * Storage may be full or turned off. The form itself still works then.
 * @template T
 * @param {() => T} use
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} key @returns {{at: number, entries: [string, string][]} | undefined} */
const load = (key) => withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""));

/** @param {HTMLElement} form */
const save = (form) => withStorage(() => localStorage.setItem(keyOf(form), JSON.stringify({ at: Date.now(), entries: readFields(form) })));

/** @param {HTMLElement} form */
const discard = (form) => withStorage(() => localStorage.removeItem(keyOf(form)));

for (const type of ["input", "change"]) {
  document.addEventListener(type, ({ target }) => {
    const form = target instanceof Element && target.closest("form[data-draft]");
    if (form instanceof HTMLElement) save(form);
  });
}

/** @type {WeakMap<HtmxContext, {form: HTMLElement, sent: string}>} */
const requests = new WeakMap();

onHtmx("config:request", (context) => {
  const form = context.sourceElement.closest("form");
  if (form?.dataset.draft) requests.set(context, { form, sent: JSON.stringify(readFields(form)) });
});

// Only if nothing was typed since: a newer draft is still to be saved.
onHtmx("finally:request", (context) => {
  const request = requests.get(context);
  if (!request || !succeeded(context) || JSON.stringify(readFields(request.form)) !== request.sent) return;
  discard(request.form);
  if ("reset" in request.form.dataset) writeFields(request.form, []);
});

on("click", "[data-discard-draft]", (link) => discard(link.closest("form") ?? link));

/** @type {WeakSet<HTMLElement>} */
const restored = new WeakSet();

onContent(() => {
  for (const form of all("form[data-draft]").filter((form) => !restored.has(form))) {
    restored.add(form);
    const draft = load(keyOf(form));
    if (!draft) continue;
    if (JSON.stringify(draft.entries) === JSON.stringify(readFields(form))) {
      discard(form);
      continue;
    }
    writeFields(form, draft.entries);
    reveal(fieldsOf(form)[0]);
    one(".state", form)?.replaceChildren(...("autosave" in form.dataset ? [create("b", "", "Draft, not saved"), create("button", "link", "Save")] : ["Draft restored"]));
    form.dispatchEvent(new Event("restored", { bubbles: true }));
  }
});

withStorage(() => {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX) && Date.now() - (load(key)?.at ?? 0) > KEEP_MS) localStorage.removeItem(key);
  }
});
