// Brings some text into view, through whatever folds and scrolling boxes it is in.
import { reveal } from "./dom.js";

const SETTLING_FRAMES = 6;

/** The range that was last asked for. @type {Range | undefined} */
let wanted;

/** @param {Range} range */
export const holderOf = (range) => /** @type {HTMLElement} */ (range.startContainer.parentElement);

/** Scrolls each box around a range, since what holds it may be far taller than the window. @param {Range} range */
function scrollTo(range) {
  let holder = holderOf(range);
  while (!holder.checkVisibility() && holder.parentElement) holder = holder.parentElement; // past hidden Markdown
  const target = holder === holderOf(range) ? range : holder;
  for (let box = /** @type {HTMLElement | null} */ (holder); box; box = box.parentElement) {
    const isPage = box === document.documentElement;
    const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : box.getBoundingClientRect();
    const place = target.getBoundingClientRect();
    const margin = Math.min(view.height / 4, 100);
    if (place.top < view.top + margin || place.bottom > view.bottom - margin) {
      box.scrollTop += place.top - view.top - view.height / 2;
    }
    if (place.left < view.left || place.right > view.right) box.scrollLeft += place.left - view.left - view.width / 4;
  }
}

/** @param {Range} range */
export async function showRange(range) {
  wanted = range;
  reveal(holderOf(range));
  // Long texts are clamped, and laid out piece by piece, in the frames after they load or come into view.
  for (let frame = 0; frame < SETTLING_FRAMES; frame++) {
    await new Promise(requestAnimationFrame);
    if (wanted !== range || range.collapsed) return; // which it is once its text has left the page
    scrollTo(range);
  }
}
