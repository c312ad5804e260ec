// Typing # in a note offers failure modes. The one that is chosen leaves the text and becomes a tag.
import { all, create, on, one } from "./dom.js";

const MOST_OFFERED = 8;

/** A name may have spaces. # is only text before a digit or a space, as in "order #12", or once a sentence goes on. */
const TYPED_TAG = /(?<=^|\s)#(?![\d\s])([^#\n.,;:!?]{0,100})$/u;

const menu = create("ul", "popover tag-menu");
menu.id = "tag-menu";
menu.role = "listbox";
menu.ariaLabel = "Failure modes";

/** The field that the menu is open for. @type {HTMLTextAreaElement | undefined} */
let typing;
/** Where a # that was dismissed is in its field. */
let dismissedAt = -1;

/** By way of upper case, where ß is SS. @param {string} name */
export const folded = (name) => name.normalize("NFKC").trim().replace(/\s+/g, " ").toUpperCase().toLowerCase();

/** @param {HTMLTextAreaElement} field */
const typedTag = (field) => TYPED_TAG.exec(field.value.slice(0, field.selectionStart));

/** The modes that the server last listed, then any that were tagged on this page since. */
function knownModes() {
  const names = all("#mode-names option, .notes .mode").map((each) => each.textContent?.trim() ?? "");
  return [...new Map(names.map((name) => [folded(name), name])).values()];
}

/** The best matches first, then the typed name if it is new. @param {string} typed */
function offersFor(typed) {
  const wanted = folded(typed);
  const matching = knownModes().filter((name) => folded(name).includes(wanted));
  const rank = (/** @type {string} */ name) =>
    Number(folded(name) !== wanted) + Number(!folded(name).startsWith(wanted));
  const offers = matching.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_OFFERED);
  const isNew = wanted !== "" && !matching.some((name) => folded(name) === wanted);
  const options = offers.map((name) => option(name, name));
  return isNew ? [...options, option(typed.trim(), `New mode: ${typed.trim()}`)] : options;
}

/** @param {string} name @param {string} label */
function option(name, label) {
  const element = create("li", "", label);
  element.role = "option";
  element.dir = "auto";
  element.dataset.mode = name;
  return element;
}

const chosen = () => one("[aria-selected=true]", menu);

/** @param {Element | null | undefined} wanted */
function moveTo(wanted) {
  for (const [index, each] of all("li", menu).entries()) {
    each.id = `tag-menu-${index}`;
    each.ariaSelected = String(each === wanted);
  }
  typing?.setAttribute("aria-activedescendant", wanted?.id ?? "");
}

function close() {
  typing?.removeAttribute("aria-activedescendant");
  typing?.removeAttribute("aria-controls");
  typing = undefined;
  menu.remove();
}

/** @param {HTMLTextAreaElement} field */
function update(field) {
  const tag = typedTag(field);
  if (!tag) dismissedAt = -1;
  const options = tag && tag.index !== dismissedAt ? offersFor(tag[1]) : [];
  if (options.length === 0) return close();
  typing = field;
  field.setAttribute("aria-controls", menu.id);
  menu.replaceChildren(...options);
  field.after(menu);
  moveTo(options[0]);
  menu.scrollIntoView({ block: "nearest" });
}

/** The box for a mode in a form, which is added if it has none. @param {Element} form @param {string} name */
function boxFor(form, name) {
  const boxes = /** @type {HTMLInputElement[]} */ (all(".tags input", form));
  const present = boxes.find((box) => folded(box.value) === folded(name));
  if (present) return present;
  const box = Object.assign(document.createElement("input"), { type: "checkbox", name: "modes", value: name });
  one(".tags", form)?.append(create("label", "choice", box, create("bdi", "", name)));
  return box;
}

/** @param {HTMLTextAreaElement} field @param {string} name */
function tag(field, name) {
  const start = typedTag(field)?.index ?? field.selectionStart;
  field.setRangeText("", start, field.selectionStart, "end");
  boxFor(/** @type {Element} */ (field.form), name).checked = true;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

on("input", "textarea[data-tags]", update);
on("click", "textarea[data-tags]", close);
on("focusout", "textarea[data-tags]", close);
document.addEventListener("htmx:after:settle", () => typing && update(typing)); // the names may just have come

on("keydown", "textarea[data-tags]", (/** @type {HTMLTextAreaElement} */ field, event) => {
  if (!(event instanceof KeyboardEvent) || event.isComposing || field !== typing) return;
  const { key } = event;
  if (key === "Enter" || (key === "Tab" && !event.shiftKey)) {
    tag(field, chosen()?.dataset.mode ?? "");
    if (event.ctrlKey || event.metaKey) return; // and the note is saved
  } else if (key === "ArrowDown") {
    moveTo(chosen()?.nextElementSibling ?? menu.firstElementChild);
  } else if (key === "ArrowUp") {
    moveTo(chosen()?.previousElementSibling ?? menu.lastElementChild);
  } else if (key === "Escape") {
    dismissedAt = typedTag(field)?.index ?? -1;
    close();
  } else {
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) close();
    return;
  }
  event.preventDefault();
});

on("mousedown", ".tag-menu li", (choice, event) => {
  event.preventDefault(); // so that the field keeps the focus
  if (typing) tag(typing, choice.dataset.mode ?? "");
});

// A draft may hold modes that its form has no box for, and an emptied form needs none.
on("showing", "form:has(.tags)", (form, event) => {
  const { name, values } = /** @type {CustomEvent} */ (event).detail;
  if (name === "modes") for (const mode of values) boxFor(form, mode);
});

on("restored", "form:has(.tags)", (form) => {
  for (const box of all(".tags input:not(:checked, [checked])", form)) box.parentElement?.remove();
});
