// A sentence never becomes shortcuts, even if its field isn't there yet, or is taken away as the page changes.
import { one, TEXT_FIELD, toast, withStorage } from "./dom.js";
import { isChangingPage } from "./leaving.js";
import { isAdvancing } from "./review.js";

/** Someone who has paused this long has seen what is on screen. */
const PAUSE_MS = 1000;
const ACROSS_PAGES = "typing";

/** When the person last wrote, unless they have since moved on by their own choice. */
let wroteAt = 0;
/** A key that opens a field, and what has been typed after it, while that field is loading. @type {string[]} */
let held = [];

const isLoading = () => isChangingPage() || isAdvancing() || Boolean(one("#side > [inert], #scores > [inert]"));

/** @param {string} key */
const isCharacter = (key) => [...key].length === 1;

/** Where no score can be added by name, A may be an answer. @param {string} key */
const opensAField = (key) => ["c", "e", "w"].includes(key) || (key === "a" && Boolean(one(".add-score")));

/** People type on after saving a note, so only Escape and Tab end writing there. @param {KeyboardEvent} event */
function followKey({ key, target }) {
  if (!(target instanceof Element)) return;
  const isInNote = Boolean(target.closest(".note-form"));
  if (key === "Escape" || key === "Tab" || (key === "Enter" && !isInNote)) wroteAt = 0;
  else if (target.matches(TEXT_FIELD) && (isInNote || isCharacter(key))) wroteAt = Date.now();
}

addEventListener("keydown", followKey, true);

addEventListener("pointerdown", ({ target }) => {
  const isAboutToWrite = target instanceof Element && target.closest("textarea, .note-form .button");
  wroteAt = isAboutToWrite ? Date.now() : 0;
}, true);

/**
 * Takes a key that was pressed outside any field, if it is part of a sentence. It reports whether it did.
 * @param {string} key
 * @param {(key: string) => unknown} press
 */
export function takeAsTyping(key, press) {
  if (held.length > 0) {
    if (isCharacter(key)) held.push(key);
    else if (key === "Backspace" && held.length > 1) held.pop();
  } else if (isCharacter(key) && Date.now() - wroteAt < PAUSE_MS) {
    toast("What you are typing goes nowhere, since its field has closed.");
  } else if (opensAField(key) && isLoading()) {
    held = [key];
    typeOnceLoaded(press);
  } else {
    return false;
  }
  wroteAt = Date.now();
  return true;
}

/** @param {(key: string) => unknown} press */
async function typeOnceLoaded(press) {
  while (isLoading()) await new Promise(requestAnimationFrame);
  const [opener, ...text] = held.splice(0);
  if (opener) press(opener);
  // As typing does, and only if a field has the focus.
  if (text.length > 0) document.execCommand("insertText", false, text.join(""));
}

addEventListener("pagehide", () => {
  if (isChangingPage()) withStorage(() => sessionStorage.setItem(ACROSS_PAGES, JSON.stringify({ wroteAt, held })));
});

/** Takes up what was being typed as the last page was left. @param {(key: string) => unknown} press */
export function resumeTyping(press) {
  const left = withStorage(() => JSON.parse(sessionStorage.getItem(ACROSS_PAGES) ?? ""));
  withStorage(() => sessionStorage.removeItem(ACROSS_PAGES));
  if (!left) return;
  ({ wroteAt, held } = left);
  requestAnimationFrame(() => typeOnceLoaded(press)); // after drafts have been restored
}
