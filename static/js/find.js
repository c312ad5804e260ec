// Find in trace: the server says which spans hold the text, and it is highlighted in the one on show.
import { on, onContent, one, reveal } from "./dom.js";
import { activeTree } from "./selection.js";

const MOST_HIGHLIGHTS = 500;
const PAUSE_MS = 150;

let timer = 0;
/** @type {{text: string, done: Promise<void>} | undefined} */
let search;

const wanted = () => /** @type {HTMLInputElement | null} */ (one("#find"))?.value.trim() ?? "";

/** @param {string} text */
async function markSpans(text) {
  const tree = activeTree();
  if (!tree) return;
  let spans = [];
  let summary = "";
  try {
    if (text) {
      const reply = await fetch(`/traces/${tree.element.dataset.trace}/find?${new URLSearchParams({ q: text })}`, { headers: { "HX-Request": "true" } });
      spans = (await reply.json()).spans;
      summary = `${spans.length || "none"} found`;
    }
  } catch {
    summary = "can’t search now";
    spans = [];
  }
  if (text !== wanted()) return;
  tree.found = new Set(spans);
  tree.draw();
  one("#found")?.replaceChildren(summary);
  highlight();
}

function find() {
  clearTimeout(timer);
  if (search?.text !== wanted()) search = { text: wanted(), done: markSpans(wanted()) };
  return search.done;
}

function highlight() {
  /** @type {Range[]} */
  const ranges = [];
  const reading = one("#pane > .reading");
  if (reading && wanted()) {
    const pattern = new RegExp(wanted().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
    const texts = document.createTreeWalker(reading, NodeFilter.SHOW_TEXT);
    while (ranges.length < MOST_HIGHLIGHTS && texts.nextNode()) {
      for (const match of texts.currentNode.nodeValue?.matchAll(pattern) ?? []) {
        const range = new Range();
        range.setStart(texts.currentNode, match.index);
        range.setEnd(texts.currentNode, match.index + match[0].length);
        if (ranges.push(range) >= MOST_HIGHLIGHTS) break;
      }
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
  const first = ranges[0]?.startContainer.parentElement;
  if (first && document.activeElement?.id === "find") {
    reveal(first);
    first.scrollIntoView({ block: "nearest" });
  }
}

on("input", "#find", () => {
  clearTimeout(timer);
  timer = setTimeout(find, PAUSE_MS);
});

on("keydown", "#find", async (_, event) => {
  if (!(event instanceof KeyboardEvent) || event.key !== "Enter") return;
  await find();
  activeTree()?.next((row) => activeTree()?.found.has(row[0]), event.shiftKey ? -1 : 1);
});

onContent(() => {
  if (wanted()) highlight();
  else search = undefined;
});
