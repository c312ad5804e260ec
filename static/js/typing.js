// People press w and type on, without waiting for the span or item that they chose a moment ago. What they
// type is held until its field is there, since it would otherwise be lost at first and then be taken for shortcuts.
import { one } from "./dom.js";
import { isAdvancing } from "./review.js";

/** Where no score can be added by name, A may be an answer. @param {string} key */
const opensAField = (key) => ["c", "e", "w"].includes(key) || (key === "a" && Boolean(one(".add-score")));

/** What has been typed after such a key. @type {string[] | undefined} */
let held;

const isLoading = () => isAdvancing() || Boolean(one("#side > [inert], #scores > [inert]"));

/**
 * Keeps a key for later if need be, and reports whether it did.
 * @param {string} key
 * @param {(key: string) => unknown} press
 */
export function holdKey(key, press) {
  if (!held) {
    if (!opensAField(key) || !isLoading()) return false;
    held = [];
    releaseOnceLoaded(() => press(key));
  } else if (key === "Backspace") {
    held.pop();
  } else if ([...key].length === 1) {
    held.push(key);
  }
  return true;
}

/** @param {() => unknown} openField */
async function releaseOnceLoaded(openField) {
  while (isLoading()) await new Promise(requestAnimationFrame);
  const text = held?.join("");
  held = undefined;
  openField();
  if (text) document.execCommand("insertText", false, text); // as typing does, and only if a field has the focus
}
