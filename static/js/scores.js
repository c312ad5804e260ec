// What score controls need beyond saving themselves.
import { all, create, on, onContent, one } from "./dom.js";

/** @param {string} json */
function labelOf(json) {
  const value = JSON.parse(json);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value);
}

// A value from another tab, or from before the criterion changed, may not be among the choices.
on("showing", "form", (form, event) => {
  const { name, values } = /** @type {CustomEvent} */ (event).detail;
  const choices = one(`.choices[data-either^="${CSS.escape(name)} "]`, form);
  const [value] = values;
  if (!choices || !value || one(`[type=radio][value="${CSS.escape(value)}"]`, choices)) return;
  const radio = Object.assign(document.createElement("input"), { type: "radio", name, value });
  choices.insertBefore(create("label", "choice", radio, create("bdi", "", labelOf(value))), one(".typed", choices));
});

// A control that comes for a name that has one, as from "Add a score", takes its place.
onContent(() => {
  for (const panel of all(".my-scores")) {
    /** @type {Map<string | undefined, HTMLElement>} */
    const byName = new Map();
    for (const form of all("form.score", panel)) {
      byName.get(form.dataset.name)?.replaceWith(form);
      byName.set(form.dataset.name, form);
    }
  }
});
