// A search's result opens on its passage: the address has the words that matched, what is near them, and where they are.
import { all, onContent, one } from "./dom.js";
import { showRange } from "./show-range.js";
import { rangesOf } from "./text-ranges.js";

const address = new URLSearchParams(location.search);
const matched = address.get("match")?.trim() ?? "";
const near = address.get("near")?.trim() || matched;
const isInRemark = ["note", "comment"].includes(address.get("where") ?? "");

/** The words to find in a trace's spans, if the page was opened on some. */
export const matchedInSpan = isInRemark ? "" : matched;

/**
 * Which of some ranges is the passage that the list showed, or -1.
 * @param {Range[]} ranges
 * @param {Element} content
 */
export function indexOfPassage(ranges, content) {
  const [passage] = near ? rangesOf(content, near) : [];
  return passage ? ranges.findIndex((range) => passage.isPointInRange(range.startContainer, range.startOffset)) : -1;
}

/** What has the passage, where Find doesn't look: the notes and comments, or a session's turn. */
function holders() {
  const turn = all(`.turn[data-row="${CSS.escape(address.get("turn") ?? "")}"]`);
  if (isInRemark) return [...all("#side"), ...turn];
  return one("#find") ? [] : turn;
}

let isShown = false;

// Notes load after the page, so this tries until the words are there.
onContent(() => {
  if (isShown || !matched) return;
  for (const holder of holders()) {
    const ranges = rangesOf(holder, matched);
    if (ranges.length === 0) continue;
    isShown = true;
    CSS.highlights?.set("passage", new Highlight(...ranges));
    showRange(ranges[Math.max(indexOfPassage(ranges, holder), 0)]);
    return;
  }
});
