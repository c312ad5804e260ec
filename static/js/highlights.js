// Shows each note's quote in place. A click on either leads to the other.
import { all, isModified, on, onContent, one } from "./dom.js";
import { QuoteFinder } from "./quotes.js";
import { showRange } from "./show-range.js";

/** The ranges that show each element's quote. @type {Map<HTMLElement, Range[]>} */
let quoted = new Map();

/** @param {string} name @param {string} selector which of the elements that have quotes */
function paint(name, selector) {
  const highlight = new Highlight();
  for (const [element, ranges] of quoted) {
    if (element.matches(selector)) for (const range of ranges) highlight.add(range);
  }
  CSS.highlights.set(name, highlight);
}

/** Call when the text on the page, or what is quoted of it, has changed. */
export function highlightQuotes() {
  const finder = new QuoteFinder();
  const rangesOf = (/** @type {HTMLElement} */ element) => finder.rangesOf(JSON.parse(element.dataset.target ?? ""));
  quoted = new Map(all("[data-target]").map((element) => [element, rangesOf(element)]));
  paint("noted", ".note");
  paint("noting", ".note.current, form");
}

/** @param {HTMLElement} note */
function choose(note) {
  one(".note.current")?.classList.remove("current");
  note.classList.add("current");
  paint("noting", ".note.current, form");
  note.scrollIntoView({ block: "nearest" });
}

/** Scrolls to a note's quote, and reports whether the page has it. @param {HTMLElement} note */
function showQuote(note) {
  const ranges = quoted.get(note) ?? [];
  const isInView = (/** @type {Range} */ range) => {
    const holder = range.startContainer.parentElement;
    return !holder?.closest(".syntax, .as-sent .formatted > :first-child");
  };
  const range = ranges.find(isInView) ?? ranges[0];
  if (range) showRange(range);
  return range !== undefined;
}

// A note's link opens its span only if that isn't on show.
// This listens ahead of the document, where a click that stays on the page would be taken for leaving it.
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest(".note > a");
  if (!(link instanceof HTMLAnchorElement) || isModified(event)) return;
  const note = /** @type {HTMLElement} */ (link.parentElement);
  choose(note);
  const isHere = link.pathname === location.pathname && link.search === location.search;
  if (!showQuote(note) && !isHere) return;
  event.preventDefault();
  event.stopPropagation();
  awaited = note.id;
  showAwaited();
}, true);

on("click", ".quotable", (_, event) => {
  if (!(event instanceof MouseEvent) || !getSelection()?.isCollapsed) return;
  const { clientX: x, clientY: y } = event;
  const isHit = (/** @type {DOMRect} */ box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const isUnderPointer = (/** @type {Range} */ range) => Array.from(range.getClientRects()).some(isHit);
  const [note] = [...quoted].find(([element, ranges]) => element.matches(".note") && ranges.some(isUnderPointer)) ?? [];
  if (note) choose(note);
});

/** The note that the address names, until its quote has been shown. */
let awaited = location.hash.slice(1);

function showAwaited() {
  const note = document.getElementById(awaited);
  if (!note?.matches(".note")) return;
  choose(note);
  const rest = one("#pane > .reading [data-show-all]");
  const isPastACut = "target" in note.dataset && !showQuote(note) && rest;
  if (isPastACut) setTimeout(() => rest.click()); // once htmx has made the button work
  else awaited = "";
}

addEventListener("hashchange", () => {
  awaited = location.hash.slice(1);
  showAwaited();
});

onContent(() => {
  highlightQuotes();
  showAwaited();
});
on("click", "[data-as-sent]", () => setTimeout(highlightQuotes));
document.addEventListener("typeset", highlightQuotes);
