// Score controls that save as they change, with delete and undo.
import { all, on, onContent, onHtmx, one } from "./dom.js";
import { readFields, writeFields } from "./drafts.js";
import { isAnswered } from "./questions.js";

/** What each form held before it was cleared. @type {WeakMap<HTMLElement, [string, string][]>} */
const cleared = new WeakMap();
/** Forms whose next request deletes. @type {WeakSet<HTMLElement>} */
const clearing = new WeakSet();

// A question has one answer: a choice or a typed value.
on("input", ".question .typed", (input) => {
  for (const radio of /** @type {HTMLInputElement[]} */ (all("input[type=radio]", input.parentElement ?? input))) radio.checked = false;
});
on("input", ".question input[type=radio]", (radio) => {
  const typed = /** @type {HTMLInputElement | null} */ (one(".typed", radio.closest(".choices") ?? radio));
  if (typed) typed.value = "";
});

onHtmx("config:request", (context, event) => {
  const form = context.sourceElement;
  if (!form.matches("form.score")) return;
  if (clearing.delete(form)) return context.request.body?.set("clear", "true");
  if (isAnswered(form)) return;
  event.preventDefault();
  one(".state", form)?.replaceChildren("Not saved: give it a value");
});

on("click", "form.score [data-clear]", (button) => {
  const form = /** @type {HTMLFormElement} */ (button.closest("form"));
  cleared.set(form, readFields(form));
  writeFields(form, []);
  clearing.add(form);
  form.requestSubmit();
});

on("click", "form.score [data-undo]", (button) => {
  const form = /** @type {HTMLFormElement} */ (button.closest("form"));
  writeFields(form, cleared.get(form) ?? []);
  form.requestSubmit();
});

// A score added by name takes the place of that name's control.
onContent(() => {
  for (const panel of all(".my-scores")) {
    const forms = all(":scope > .questions > form.score", panel);
    const added = forms.at(-1);
    for (const older of all("form.score", panel)) {
      if (added && older !== added && older.dataset.name === added.dataset.name) older.remove();
    }
  }
});
