// Keeps what was changed in a form with data-draft until the server has it: through a reload, a lost connection or a
// new sign-in. A draft never hides what was stored after it.
import { all, on, onContent, onHtmx, one, reveal, withStorage } from "./dom.js";
import {
  appendFields, changedNames, controlsOf, differences, only, showFields, shownFields, storedFields,
} from "./fields.js";
import { keepFocus } from "./focus.js";
import { note } from "./problems.js";
import { succeeded } from "./requests.js";
import { draftIdOf, shareDraft, tellOtherTabs } from "./shared-drafts.js";

const PREFIX = "draft:";
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
const QUOTED_CHARACTERS = 200;

/** @typedef {import("./fields.js").Fields} Fields */
/** @typedef {{id: number, at: number, names: string[], was: Fields, now: Fields}} Draft */

/** Names a form alike in each of one person's tabs. @param {HTMLElement} form */
export const keyOf = (form) => `${PREFIX}${document.body.dataset.author}:${form.dataset.draft}`;

/** @param {string} key @returns {Draft | undefined} */
const load = (key) => withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""));

/** @param {HTMLElement} form */
export function removeDraftNote(form) {
  one(".draft-note", form)?.remove();
  keepFocus();
}

/** @param {HTMLElement} form */
const forget = (form) => withStorage(() => localStorage.removeItem(keyOf(form)));

/** Makes the draft say what is on screen and not on the server. @param {HTMLFormElement} form */
export function updateDraft(form) {
  tellOtherTabs(form);
  store(form);
}

/** @param {HTMLFormElement} form */
function store(form) {
  const names = changedNames(form);
  if (names.length === 0) return forget(form);
  const was = only(storedFields(form), names);
  const draft = { id: draftIdOf(form), at: Date.now(), names, was, now: only(shownFields(form), names) };
  withStorage(() => localStorage.setItem(keyOf(form), JSON.stringify(draft)));
}

/** Goes back to what the server has. @param {HTMLFormElement} form */
export function discardDraft(form) {
  showFields(form, storedFields(form), changedNames(form));
  tellOtherTabs(form);
  forget(form);
  removeDraftNote(form);
  form.dispatchEvent(new Event("restored", { bubbles: true }));
}

/** @param {HTMLElement} form @param {string} text @param {import("./problems.js").Actions} actions */
function announce(form, text, actions) {
  const element = note("draft-note", text, actions);
  element.role = "status";
  removeDraftNote(form);
  if ("autosave" in form.dataset) form.append(element);
  else form.prepend(element);
  reveal(element);
}

/** @param {HTMLFormElement} form @param {Draft} draft */
function apply(form, draft) {
  showFields(form, draft.now, draft.names);
  shareDraft(form, draft.id);
  store(form);
  reveal(controlsOf(form)[0]);
  const Discard = () => discardDraft(form);
  if ("autosave" in form.dataset) announce(form, "Draft, not saved.", { Save: () => form.requestSubmit(), Discard });
  else announce(form, "Draft restored.", { Discard });
  form.dispatchEvent(new Event("restored", { bubbles: true }));
}

/** @param {HTMLFormElement} form @param {Draft} draft */
function offer(form, draft) {
  const said = Object.values(draft.now).flat().join(", ");
  const quote = said.length > QUOTED_CHARACTERS ? `${said.slice(0, QUOTED_CHARACTERS)}…` : said;
  announce(form, `This was changed after your unsaved draft: ${quote || "nothing"}`, {
    "Use the draft": () => apply(form, draft),
    Discard: () => discardDraft(form),
  });
}

/** @param {HTMLFormElement} form */
function restore(form) {
  const draft = load(keyOf(form));
  if (!draft?.names) return;
  const stored = only(storedFields(form), draft.names);
  const unsaved = differences(form, stored, draft.now);
  const changedSince = differences(form, stored, draft.was);
  if (unsaved.length === 0) forget(form);
  else if (unsaved.some((name) => changedSince.includes(name))) offer(form, draft);
  else apply(form, draft);
}

/** @type {WeakSet<HTMLElement>} */
const seen = new WeakSet();

/** @param {HTMLFormElement} form */
export function restoreOnce(form) {
  if (seen.has(form)) return;
  seen.add(form);
  restore(form);
}

onContent(() => /** @type {HTMLFormElement[]} */ (all("form[data-draft]")).forEach(restoreOnce));

/** Empties a form, and leaves its draft to a copy of it. @param {HTMLFormElement} form @param {HTMLFormElement} copy */
export function moveDraft(form, copy) {
  seen.add(copy);
  updateDraft(copy);
  discardDraft(form);
}

/** The NAMEs of the drafts that are named as a form's is with /NAME added, oldest first. @param {HTMLElement} form */
export function draftsUnder(form) {
  const prefix = `${keyOf(form)}/`;
  const keys = withStorage(() => Object.keys(localStorage)) ?? [];
  const under = keys.filter((key) => key.startsWith(prefix));
  under.sort((a, b) => (load(a)?.at ?? 0) - (load(b)?.at ?? 0));
  return under.map((key) => key.slice(prefix.length));
}

on("input", "form[data-draft]", updateDraft);
on("click", "[data-discard-draft]", (link) => forget(link.closest("form") ?? link));

/**
 * What each request took from its form. htmx forgets the form if the reply replaces it.
 * @type {WeakMap<HtmxContext, {form: HTMLFormElement, fields: Fields}>}
 */
const sent = new WeakMap();

// With was.NAME beside each field, a handler can tell what the person changed.
onHtmx("config:request", (context) => {
  const form = context.sourceElement;
  if (!(form instanceof HTMLFormElement) || !context.request.body) return;
  sent.set(context, { form, fields: shownFields(form) });
  if (form.dataset.draft) appendFields(context.request.body, storedFields(form), "was.");
});

onHtmx("finally:request", (context) => {
  const taken = sent.get(context);
  if (!taken || !succeeded(context)) return;
  const { form, fields } = taken;
  const wasEditedSince = differences(form, fields, shownFields(form)).length > 0;
  if (wasEditedSince) return;
  if ("reset" in form.dataset) discardDraft(form);
  else forget(form);
});

withStorage(() => {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX) && Date.now() - (load(key)?.at ?? 0) > KEEP_MS) localStorage.removeItem(key);
  }
});
