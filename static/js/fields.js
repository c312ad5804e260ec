// A form's fields, as they are on screen and as the server has them.
import { all, on } from "./dom.js";

/** @typedef {Record<string, string[]>} Fields the values of each name; an empty field has none */
/** @typedef {HTMLInputElement} Control also a textarea or a select, which have what is used here */

/** @param {HTMLElement} form @returns {Control[]} */
export const controlsOf = (form) => all("input[name]:not([type=hidden]), textarea[name], select[name]", form);

/** @param {Control} control */
const isTick = (control) => control.type === "radio" || control.type === "checkbox";

/** @param {HTMLElement} form */
export function shownFields(form) {
  /** @type {Fields} */
  const fields = {};
  for (const control of controlsOf(form)) {
    const isSet = control.value !== "" && (control.checked || !isTick(control));
    if (isSet) fields[control.name] = [...(fields[control.name] ?? []), control.value];
  }
  return fields;
}

/** @type {WeakMap<HTMLElement, Fields>} */
const stored = new WeakMap();

/** What the server last said that it has: at first, what it put in the HTML. @param {HTMLFormElement} form */
export function storedFields(form) {
  if (!stored.has(form)) {
    const asServed = /** @type {HTMLFormElement} */ (form.cloneNode(true));
    asServed.reset();
    stored.set(form, shownFields(asServed));
  }
  return stored.get(form) ?? {};
}

/** @param {HTMLFormElement} form @param {Fields} fields */
export const setStoredFields = (form, fields) => stored.set(form, fields);

/**
 * Puts some of the fields on screen.
 * @param {HTMLElement} form
 * @param {Fields} fields
 * @param {string[]} names
 */
export function showFields(form, fields, names) {
  for (const name of names) {
    const left = [...(fields[name] ?? [])];
    // A listener may add a control for a value that has none.
    form.dispatchEvent(new CustomEvent("showing", { bubbles: true, detail: { name, values: left } }));
    for (const control of controlsOf(form).filter((each) => each.name === name)) {
      if (isTick(control)) control.checked = left.includes(control.value) || (!left.length && !control.value);
      else control.value = left.shift() ?? "";
    }
  }
}

/**
 * Adds the names that go with some others. data-either lists fields that are ways to give one answer.
 * @param {HTMLElement} form
 * @param {string[]} names
 */
export function withAlternatives(form, names) {
  const groups = all("[data-either]", form).map((group) => group.dataset.either?.split(" ") ?? []);
  const concerned = groups.filter((group) => group.some((name) => names.includes(name)));
  return [...new Set([...names, ...concerned.flat()])];
}

on("input", "[data-either]", (group, event) => {
  const { name } = /** @type {Control} */ (event.target);
  const others = group.dataset.either?.split(" ").filter((other) => other !== name);
  showFields(group, {}, others ?? []);
});

/** The names whose values differ. @param {HTMLElement} form @param {Fields} a @param {Fields} b */
export function differences(form, a, b) {
  const names = Object.keys({ ...a, ...b });
  return withAlternatives(form, names.filter((name) => JSON.stringify(a[name]) !== JSON.stringify(b[name])));
}

/** The names that the person has changed, and the server doesn't have yet. @param {HTMLFormElement} form */
export const changedNames = (form) => differences(form, storedFields(form), shownFields(form));

/** @param {Fields} fields @param {string[]} names @returns {Fields} */
export const only = (fields, names) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));

/** @param {Fields} fields @param {string[]} names @returns {Fields} */
export const without = (fields, names) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));

/** @param {FormData | URLSearchParams} body @param {Fields} fields @param {string} prefix */
export function appendFields(body, fields, prefix = "") {
  for (const [name, values] of Object.entries(fields)) {
    for (const value of values) body.append(prefix + name, value);
  }
}
