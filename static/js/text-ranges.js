// Finds where some text is on the page.
const MOST_RANGES = 500;

/**
 * Finds text in an element, also where it runs across bold words, coloured code or lines.
 * @param {Element} element
 * @param {string} text
 */
export function rangesOf(element, text) {
  /** @type {{node: Node, start: number}[]} */
  const pieces = [];
  let whole = "";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement?.closest(".added")) continue; // our own labels
    pieces.push({ node: walker.currentNode, start: whole.length });
    whole += walker.currentNode.nodeValue;
  }
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
  const ranges = [];
  let at = 0;
  for (const match of whole.matchAll(pattern)) {
    const range = new Range();
    const end = match.index + match[0].length;
    while (pieces[at + 1]?.start <= match.index) at++;
    range.setStart(pieces[at].node, match.index - pieces[at].start);
    while (pieces[at + 1]?.start < end) at++;
    range.setEnd(pieces[at].node, end - pieces[at].start);
    ranges.push(range);
    if (ranges.length === MOST_RANGES) break;
  }
  return ranges;
}
