// The form that says which column of a file is which.
import { all, on, one } from "./dom.js";

on("change", "#import-columns [name=use]", showLabelFields);

// Arrow keys pass over every use on the way to one, so another column gives up its use only once the menu is left.
on("focusout", "#import-columns [name=use]", (/** @type {HTMLSelectElement} */ menu) => {
  for (const rival of rivalsOf(menu)) rival.value = "";
});

/** The other columns whose use can't go with a menu's. @param {Element | null} menu */
function rivalsOf(menu) {
  if (!(menu instanceof HTMLSelectElement)) return [];
  const replaced = menu.selectedOptions[0]?.dataset.replaces?.split(" ") ?? [];
  return menus().filter((other) => other !== menu && replaced.includes(other.value));
}

const menus = () => /** @type {HTMLSelectElement[]} */ (all("#import-columns [name=use]"));

/** Label fields that are out of use keep what was typed, and aren't sent. @param {HTMLSelectElement} menu */
function showLabelFields(menu) {
  const column = /** @type {HTMLElement} */ (menu.closest("[data-column]"));
  const isLabel = menu.value === "label";
  if (isLabel && !one(".label-fields", column)) {
    column.append(/** @type {HTMLTemplateElement} */ (one("#label-fields")).content.cloneNode(true));
    for (const input of all(".label-fields input", column)) {
      input.setAttribute("placeholder", column.dataset.column ?? "");
    }
  }
  const fields = /** @type {HTMLFieldSetElement | null} */ (one(".label-fields", column));
  if (!fields) return;
  fields.hidden = !isLabel;
  fields.disabled = !isLabel;
}

/** The names and values of the form as it stands. @returns {string[][]} */
export function choices() {
  const form = /** @type {HTMLFormElement} */ (one("#import-form"));
  const rivals = rivalsOf(document.activeElement);
  const others = [...new FormData(form)].filter(([name]) => name !== "use");
  const uses = menus().map((menu) => ["use", rivals.includes(menu) ? "" : menu.value]);
  return [...others.map(([name, value]) => [name, String(value)]), ...uses];
}

// Choices outlive a reload, a new sign-in and a second go at the file once its bad rows are put right.

/** @param {File} file */
const keyOf = (file) => `import/${document.body.dataset.author}/${file.name}`;

/** @param {File} file @param {string[][]} fields */
export function remember(file, fields) {
  try {
    sessionStorage.setItem(keyOf(file), JSON.stringify(fields));
  } catch {
    // Storage is full or turned off, and the choices are still on the page.
  }
}

/** @param {File} file @returns {string[][]} */
export function recall(file) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(file)) ?? "[]");
  } catch {
    return [];
  }
}
