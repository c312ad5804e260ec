// Long content: "Show more" for what is on the page, and "Show all" for what has yet to be fetched.
import { all, on, onContent, onHtmx } from "./dom.js";

// Hiding a line or two behind a button would save no room.
const SLACK = 1.2;

// A text is measured whenever its size changes, as when its step opens or the window narrows.
const sizes = new ResizeObserver((changes) => {
  for (const { target: text, contentRect } of changes) {
    const box = text.parentElement;
    if (!box?.isConnected) {
      sizes.unobserve(text);
      continue;
    }
    const limit = parseFloat(getComputedStyle(box).getPropertyValue("--clamp"));
    box.classList.toggle("overflows", contentRect.height > limit * SLACK);
  }
});

onContent(() => {
  for (const text of all(".clamped > *")) sizes.observe(text);
});

on("click", "[data-unclamp]", (button) => {
  button.previousElementSibling?.classList.toggle("unclamped");
  if (!button.previousElementSibling?.matches(".unclamped")) button.scrollIntoView({ block: "nearest" });
});

/**
 * Names the folds and texts of a reading by how they start, since the full reading may have more of them.
 * @param {Element} reading
 */
function landmarks(reading) {
  /** @type {Map<string, HTMLElement>} */
  const named = new Map();
  /** @type {Map<string, number>} */
  const seen = new Map();
  for (const element of all("details, .plain, .markdown", reading)) {
    const isFold = element instanceof HTMLDetailsElement;
    const start = `${isFold} ${(isFold ? element.firstElementChild : element)?.textContent?.slice(0, 40)}`;
    const count = (seen.get(start) ?? 0) + 1;
    seen.set(start, count);
    named.set(`${start} ${count}`, element);
  }
  return named;
}

/**
 * Notes which folds are open, and where the text before a "Show all" is on screen.
 * @param {Element} reading
 * @param {Element} button
 * @returns {(full: Element) => void} what makes the full reading look the same
 */
function notePlace(reading, button) {
  const before = [...landmarks(reading)];
  const [anchorName, anchor] =
    before.findLast(
      ([, element]) =>
        element.checkVisibility() && element.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING,
    ) ?? [];
  const top = anchor?.getBoundingClientRect().top ?? 0;
  return (full) => {
    const after = landmarks(full);
    for (const [name, element] of before) {
      if (element instanceof HTMLDetailsElement) after.get(name)?.toggleAttribute("open", element.open);
    }
    const same = after.get(anchorName ?? "");
    if (!same) return;
    // The button that had the focus is gone, unless Find pressed it while someone was typing.
    if (document.activeElement === document.body) {
      same.tabIndex = -1;
      same.focus({ preventScroll: true });
    }
    (full.closest("#pane") ?? window).scrollBy(0, same.getBoundingClientRect().top - top);
  };
}

onHtmx("before:swap", ({ sourceElement: button, target: reading }) => {
  if (!button.matches("[data-show-all]") || !reading.isConnected) return;
  const restore = notePlace(reading, button);
  const position = all(".reading").indexOf(/** @type {HTMLElement} */ (reading));
  const restoreIfReplaced = () => {
    const full = all(".reading")[position];
    if (full && !reading.isConnected) restore(full);
  };
  document.addEventListener("htmx:after:settle", restoreIfReplaced, { once: true });
});
