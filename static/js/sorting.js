// Sorts notes into failure modes: a mode's key tags the current note, and moves to the next.
import { all, create, on, onContent, onHtmx, one, toast } from "./dom.js";
import { succeeded } from "./requests.js";
import { currentRow, moveRow } from "./rows.js";
import { folded } from "./tagging.js";

const KEYS = 9;

/** What each key press did, latest last. @type {{row: HTMLElement, action: string, mode: string}[]} */
const done = [];

/** Each row's changes are sent in turn. @type {WeakMap<HTMLElement, Promise<void>>} */
const sending = new WeakMap();

/** @param {HTMLElement} row @param {string} action add or remove @param {string} mode */
function send(row, action, mode) {
  const form = /** @type {HTMLElement} */ (one("form.sorted", row));
  const target = /** @type {HTMLElement} */ (one(".modes", form));
  const url = form.getAttribute("action") ?? "";
  const post = () => htmx.ajax("POST", url, { source: form, target, swap: "innerHTML", values: { [action]: mode } });
  sending.set(row, (sending.get(row) ?? Promise.resolve()).then(post, post));
}

/** Gives a new mode the next free key. The others keep theirs. @param {string} mode */
function addKey(mode) {
  const buttons = all("#mode-keys [data-add-mode]");
  if (buttons.some((button) => folded(button.dataset.addMode ?? "") === folded(mode))) return;
  const button = create("button", "choice", create("bdi", "", mode));
  button.dataset.addMode = mode;
  if (buttons.length < KEYS) {
    button.dataset.key = String(buttons.length + 1);
    button.prepend(create("kbd", "", button.dataset.key));
  }
  one("#mode-keys")?.append(button);
  one("#mode-names")?.append(create("option", "", mode));
}

/** @param {HTMLElement | null} row @param {string} mode */
function add(row, mode) {
  if (!row) return;
  const hasIt = all("[data-remove-mode]", row).some((tag) => folded(tag.dataset.removeMode ?? "") === folded(mode));
  if (!hasIt) done.push({ row, action: "add", mode });
  send(row, "add", mode); // even so, since an undo may be on its way
  addKey(mode);
  if (row === currentRow()) moveRow(1);
}

on("click", "[data-add-mode]", (button) => {
  add(button.closest("[data-row]") ?? currentRow(), button.dataset.addMode ?? "");
});

on("click", "[data-remove-mode]", (button) => {
  const row = /** @type {HTMLElement} */ (button.closest("[data-row]"));
  const mode = button.dataset.removeMode ?? "";
  done.push({ row, action: "remove", mode });
  send(row, "remove", mode);
});

on("submit", "#other-mode", (form, event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (one("input", form));
  if (field.value.trim() === "") return;
  add(currentRow(), field.value.trim());
  field.value = "";
  field.focus({ preventScroll: true }); // people type on after Enter
});

on("click", "#undo-sorting", () => {
  const last = done.pop();
  if (!last) return toast("There is nothing to undo.");
  send(last.row, last.action === "add" ? "remove" : "add", last.mode);
  last.row.focus();
});

// A merge can't be undone, so its button says what it will do.
on("input", "#rename-mode [name=into]", (/** @type {HTMLInputElement} */ field) => {
  const names = all("#merge-choices option").map((option) => option.textContent ?? "");
  const into = names.find((name) => folded(name) === folded(field.value));
  const merge = `Merge ${one("#merge-choices")?.dataset.moved} into ${into}`;
  one("#rename-mode .primary")?.replaceChildren(create("span", "clip", into ? merge : "Rename"));
});

onHtmx("finally:request", (context) => {
  if (!context.sourceElement.matches("form.sorted") || !succeeded(context)) return;
  one("#mode-counts")?.dispatchEvent(new Event("stale"));
});

onContent(() => {
  if (one("#mode-keys") && !currentRow()) one("[data-row]")?.classList.add("current");
});
