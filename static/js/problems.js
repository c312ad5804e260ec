// Says what went wrong in a form, where it went wrong, and offers ways to deal with it.
import { all, create, one, reveal } from "./dom.js";
import { keepFocus } from "./focus.js";

/** @typedef {{message: string, field?: string, code?: string}} Failure */
/** @typedef {Record<string, () => void>} Actions what each button does, by its label */

/** Reads the body of a reply that failed. @param {string | undefined} text @returns {Failure} */
export function failureIn(text) {
  try {
    const failure = JSON.parse(text ?? "");
    if (failure.message) return failure;
  } catch {
    // Not our own reply: no answer at all, or a proxy's.
  }
  return { message: "the server can’t be reached; what you typed is still here", code: "unavailable" };
}

/** @param {string} message */
export const sentence = (message) => `${message[0].toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`;

/** @param {string} className @param {string} text @param {Actions} actions */
export function note(className, text, actions) {
  const element = create("p", className, create("span", "", text));
  for (const [label, act] of Object.entries(actions)) {
    const button = create("button", "link", label);
    button.setAttribute("type", "button");
    button.addEventListener("click", act);
    element.append(" ", button);
  }
  return element;
}

/** @param {HTMLElement} form */
export function clearProblem(form) {
  form.classList.remove("failed");
  for (const old of all(".problem", form)) old.remove();
  for (const field of all("[aria-invalid]", form)) field.ariaInvalid = null;
  keepFocus();
}

/** @param {HTMLElement} form @param {Failure} failure @param {Actions} actions */
export function showProblem(form, failure, actions = {}) {
  clearProblem(form);
  form.classList.add("failed");
  const problem = note("problem", sentence(failure.message), actions);
  problem.role = "alert";

  const name = CSS.escape(failure.field ?? "");
  const field = one(`[data-field="${name}"]`, form) ?? one(`[name="${name}"]:not([type=hidden])`, form);
  if (field?.matches("input, textarea, select")) field.ariaInvalid = "true";
  const state = one(".state", form);
  const home = (field ?? state)?.closest(".field, fieldset, [data-field]");
  const end = state ?? one(".actions", form);
  if (home) home.append(problem);
  else if (end) end.before(problem);
  else form.append(problem);

  reveal(problem);
  problem.scrollIntoView({ block: "nearest" });
  form.dispatchEvent(new CustomEvent("refused", { bubbles: true, detail: field }));
}
