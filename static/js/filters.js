// The forms that choose traces. What they show is what the address says, plus what has been typed since.
import { all, on, one } from "./dom.js";

/** @param {HTMLInputElement} field */
const isEdited = (field) =>
  field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;

/** @param {HTMLInputElement} field */
const isSent = (field) => field.type !== "checkbox" || field.checked;

// Compare has a form for its traces and one for its sides. Either takes along what has been typed in the other.
on("formdata", "form.slice", (form, event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  const other = all("form.slice").find((each) => each !== form);
  const fields = /** @type {HTMLInputElement[]} */ (other ? all("input[name]:not([type=hidden])", other) : []);
  if (!fields.some(isEdited)) return;
  for (const field of fields) formData.delete(field.name);
  for (const field of fields.filter(isSent)) formData.append(field.name, field.value);
});

// Empty fields stay out of the address.
on("formdata", "form[data-tidy]", (_, event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const name of new Set(formData.keys())) {
    const values = formData.getAll(name).filter(Boolean);
    formData.delete(name);
    for (const value of values) formData.append(name, value);
  }
});

on("change", "form[data-submit-on-change] :is(select, [data-applies-at-once])", (choice) => {
  choice.closest("form")?.requestSubmit();
});

on("click", "[data-swap-sides]", (button) => {
  const form = /** @type {HTMLFormElement} */ (button.closest("form"));
  [form.a.value, form.b.value] = [form.b.value, form.a.value];
  form.requestSubmit();
});

// After Back, a page may come from the browser's cache with the boxes as they were when it was left.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  for (const form of /** @type {HTMLFormElement[]} */ (all("form[data-tidy]"))) form.reset();
});

/**
 * Adds to a filter's address what was typed in the filter bar and not yet entered.
 * @param {string} href
 * @param {string[]} settled the parameters that the link decides, even if it leaves them as they are
 */
function withTyped(href, settled) {
  const form = /** @type {HTMLFormElement} */ (one("form.filters, form#slice"));
  const typed = new FormData(form);
  const here = new URLSearchParams(location.search);
  const url = new URL(href, location.href);
  const edited = /** @type {HTMLInputElement[]} */ (all("input[name]", form)).filter(isEdited);
  for (const name of new Set(edited.map((field) => field.name))) {
    const isChangedByLink = url.searchParams.getAll(name).join() !== here.getAll(name).join();
    if (isChangedByLink || settled.includes(name)) continue;
    url.searchParams.delete(name);
    for (const value of typed.getAll(name)) url.searchParams.append(name, String(value));
  }
  return url.pathname + url.search;
}

/** Where each link led when it was served. @type {WeakMap<Element, string>} */
const served = new WeakMap();

// On the window, so that it runs before anything that follows the link.
addEventListener(
  "click",
  ({ target }) => {
    const link = target instanceof Element && target.closest("[data-refines]");
    if (!link) return;
    const attribute = link.hasAttribute("href") ? "href" : "data-href";
    const href = served.get(link) ?? link.getAttribute(attribute) ?? "";
    served.set(link, href);
    link.setAttribute(attribute, withTyped(href, link.getAttribute("data-refines")?.split(" ") ?? []));
  },
  true,
);
