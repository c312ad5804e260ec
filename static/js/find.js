// Find in trace: the server says which spans hold the text, and it is highlighted in the one on show.
import { address } from "./address.js";
import { on, onContent, one } from "./dom.js";
import { indexOfPassage, matchedInSpan } from "./passage.js";
import { activeTree } from "./selection.js";
import { holderOf, showRange } from "./show-range.js";
import { rangesOf } from "./text-ranges.js";

const PAUSE_MS = 150;

let timer = 0;
/** @type {{text: string, done: Promise<void>} | undefined} */
let search;
/** The matches in what is on show. @type {Range[]} */
let matches = [];
/** The one that was last brought into view. */
let current = -1;

const wanted = () => /** @type {HTMLInputElement | null} */ (one("#find"))?.value.trim() ?? "";
const reading = () => one("#pane > .reading");

/** @param {string} trace @param {string} text @returns {Promise<{spans: string[], summary: string}>} */
async function ask(trace, text) {
  if (!text) return { spans: [], summary: "" };
  try {
    const url = address(`/traces/${trace}/find?${new URLSearchParams({ q: text })}`);
    const reply = await fetch(url, { headers: { "HX-Request": "true" } });
    const { spans } = await reply.json();
    return { spans, summary: `${spans.length || "none"} found` };
  } catch {
    search = undefined; // so that Enter tries again
    return { spans: [], summary: "can’t search now" };
  }
}

/** @param {string} text */
async function markSpans(text) {
  const tree = activeTree();
  if (!tree) return;
  const { spans, summary } = await ask(tree.element.dataset.trace ?? "", text);
  if (text !== wanted()) return;
  tree.found = new Set(spans);
  tree.draw();
  one("#found")?.replaceChildren(summary);
  highlight();
  showFirstMatch();
  const firstFound = tree.rows.findIndex((row) => tree.found.has(row[0]));
  if (firstFound >= 0 && !isSelectedFound()) tree.scrollTo(firstFound);
}

function find() {
  clearTimeout(timer);
  if (search?.text !== wanted()) search = { text: wanted(), done: markSpans(wanted()) };
  return search.done;
}

const isSelectedFound = () => Boolean(activeTree()?.found.has(reading()?.dataset.span ?? ""));

function highlight() {
  const content = reading();
  matches = content && wanted() ? rangesOf(content, wanted()) : [];
  CSS.highlights?.set("found", new Highlight(...matches));
}

/** @param {number} index */
function showMatch(index) {
  current = index;
  showRange(matches[index]);
}

function showFirstMatch() {
  current = -1;
  const firstInText = matches.findIndex((match) => !holderOf(match).closest(".syntax, .tex"));
  const passage = indexOfPassage(matches, reading() ?? document.body);
  if (matches.length > 0) showMatch(passage >= 0 ? passage : Math.max(firstInText, 0));
  else if (isSelectedFound()) setTimeout(loadTheRest); // once htmx has made the new buttons work
}

/** The server found the text in this span, so it is past where a long text was cut, or only in the raw span. */
function loadTheRest() {
  const showAll = one('#pane > .reading [data-show-all]');
  const raw = /** @type {HTMLDetailsElement | null} */ (one('#pane > .reading details[hx-get*="/raw"]'));
  if (showAll) showAll.click();
  else if (raw) raw.open = true;
}

/** @param {Range} match */
function isOffScreen(match) {
  const { top, bottom } = match.getBoundingClientRect();
  const pane = /** @type {HTMLElement} */ (one("#pane")).getBoundingClientRect();
  return top < Math.max(pane.top, 0) || bottom > Math.min(pane.bottom, innerHeight);
}

/** Goes to the next match that needs scrolling to in this span, or else to the next span. @param {number} step */
function goOn(step) {
  const tree = activeTree();
  for (let index = current + step; isSelectedFound() && matches[index]; index += step) {
    if (holderOf(matches[index]).checkVisibility() && isOffScreen(matches[index])) return showMatch(index);
  }
  if (tree?.found.size === 1 && isSelectedFound()) showFirstMatch();
  else tree?.next((row) => tree.found.has(row[0]), step);
}

on("input", "#find", () => {
  clearTimeout(timer);
  timer = setTimeout(find, PAUSE_MS);
});

on("keydown", "#find", async (_, event) => {
  if (!(event instanceof KeyboardEvent) || event.key !== "Enter" || event.isComposing) return;
  await find();
  goOn(event.shiftKey ? -1 : 1);
});

// A page that was opened from a search starts by finding what matched. The delay lets the tree be drawn.
const findField = /** @type {HTMLInputElement | null} */ (one("#find"));
if (findField && matchedInSpan) {
  findField.value = matchedInSpan;
  setTimeout(find);
}

/** @type {Element | null} */
let lastReading = null;

onContent(() => {
  const isNewContent = reading() !== lastReading;
  const hadMatches = matches.length > 0;
  lastReading = reading();
  if (!wanted()) search = undefined;
  highlight();
  if (isNewContent) showFirstMatch();
  else if (!hadMatches && matches.length > 0) showFirstMatch();
});
