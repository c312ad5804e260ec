// Maps between places on the page and places in the text that an app sent.
import { sentText } from "./as-sent.js";
import { all, one } from "./dom.js";

/** How long the escape of one UTF-16 unit is, as in \u00e9. */
const ESCAPE_LENGTH = 6;

/**
 * A text node that shows some of a sent text. at(i) is where its ith unit starts in that text.
 * @typedef {{node: Text, at: (index: number) => number}} Piece
 */

/** @param {Element} element @returns {Text[]} */
function textNodes(element) {
  const nodes = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/** The pieces of what views/markup rendered. @param {Element} rendered */
function piecesOfMarkup(rendered) {
  /** @type {Piece[]} */
  const pieces = [];
  let counted = 0;
  for (const node of textNodes(rendered)) {
    const here = counted;
    const added = node.parentElement?.closest(".added");
    const formula = added?.closest(".formula");
    // What is added in place of some source comes just after that source.
    if (!added) {
      pieces.push({ node, at: (index) => here + index });
      counted += node.length;
    } else if (added.matches(".unescaped")) {
      pieces.push({ node, at: (index) => here - (node.length - index) * ESCAPE_LENGTH });
    } else if (formula) {
      const start = here - sentText(formula).length;
      // No symbol of a typeset formula has a place of its own, so each stands for all of it.
      pieces.push({ node, at: (index) => (index === 0 ? start : here) });
    }
  }
  return pieces;
}

/**
 * Reads the escapes in JSON. offsets[i] is where the ith unit of the result was.
 * @param {string} json
 */
export function unescaped(json) {
  let text = "";
  const offsets = [];
  for (const match of json.matchAll(/\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]|[^]/g)) {
    text += match[0].length > 1 ? JSON.parse(`"${match[0]}"`) : match[0];
    offsets.push(match.index);
  }
  offsets.push(json.length);
  return { text: text.replaceAll("\0", "\ufffd").toWellFormed(), offsets };
}

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[^\s,:[\]{}"]+/g;
const JSON_LEAF = ".t-name, .t-number, span.t-string > bdi, .plain";

/** Each key and value of some JSON, as a tree shows it. @param {string} json */
function tokensOf(json) {
  return Array.from(json.matchAll(JSON_TOKEN), ({ 0: token, index: start }) => {
    if (!token.startsWith('"')) return { text: token, at: (/** @type {number} */ index) => start + index };
    const { text, offsets } = unescaped(token.slice(1, -1));
    return { text, at: (/** @type {number} */ index) => start + 1 + offsets[index] };
  });
}

/**
 * The pieces of a JSON tree or a list of documents, which show keys and values in the order they were sent.
 * @param {Element} formatted
 * @param {string} json
 */
function piecesOfJSON(formatted, json) {
  const view = /** @type {Element} */ (formatted.firstElementChild);
  const tokens = tokensOf(json);
  /** @type {Piece[]} */
  const pieces = [];
  let next = 0;
  for (const leaf of all(JSON_LEAF, view).filter((each) => each.closest(".formatted") === formatted)) {
    const shown = sentText(leaf);
    const mayBeCutShort = leaf.matches(".plain") && shown !== "";
    const isShown = (/** @type {string} */ text) => (mayBeCutShort ? text.startsWith(shown) : text === shown);
    let found = next;
    while (tokens[found] && !isShown(tokens[found].text)) found++;
    const token = tokens[found];
    if (!token) continue;
    next = found + 1;
    for (const { node, at } of piecesOfMarkup(leaf)) pieces.push({ node, at: (index) => token.at(at(index)) });
  }
  const asSent = one(":scope > template + * .plain", formatted);
  return asSent ? pieces.concat(piecesOfMarkup(asSent)) : pieces;
}

/** One text that was sent, with all that shows it: a message's part, a tool's result or some JSON. */
export class Passage {
  /** @param {Element} element */
  constructor(element) {
    this.element = element;
    const json = /** @type {HTMLTemplateElement | null} */ (one(":scope > template", element));
    this.text = sentText((json && one(".plain", json.content)) ?? element);
  }

  /** Lists the passages in an element, in order. @param {Element} element */
  static within(element) {
    const isOwn = (/** @type {Element} */ each) => each.matches(".formatted") || !each.closest(".formatted");
    return all(".markdown, .plain, .formatted", element).filter(isOwn).map((each) => new Passage(each));
  }

  pieces() {
    return this.element.matches(".formatted") ? piecesOfJSON(this.element, this.text) : piecesOfMarkup(this.element);
  }

  isJSON() {
    return this.element.matches(".formatted, .json .plain") || one(".unescaped", this.element) !== null;
  }

  /** The stretches that match a pattern, once any escapes are read. @param {RegExp} pattern */
  matches(pattern) {
    const read = this.isJSON() ? unescaped(this.text) : undefined;
    const at = (/** @type {number} */ index) => read?.offsets[index] ?? index;
    const found = (read?.text ?? this.text).matchAll(pattern);
    return Array.from(found, ({ 0: words, index }) => ({ start: at(index), end: at(index + words.length) }));
  }

  /**
   * A stretch of the text as it reads, without escapes or the marks of emphasis and code.
   * @param {{start: number, end: number}} stretch
   */
  wordsOf(stretch) {
    if (this.isJSON()) return unescaped(this.text.slice(stretch.start, stretch.end)).text;
    const isWords = (/** @type {Range} */ range) => {
      const holder = range.startContainer.parentElement;
      const isMark = holder?.matches(".syntax") && /^[*_~`]+$/.test(range.toString());
      return !isMark && !holder?.closest(".added");
    };
    return this.rangesOf(stretch).filter(isWords).join("");
  }

  /**
   * The stretch of the text that a range on the page visibly covers, if it covers any.
   * @param {Range} range
   */
  stretchOf(range) {
    let start = Infinity;
    let end = 0;
    for (const { node, at } of this.pieces()) {
      if (!range.intersectsNode(node) || !node.parentElement?.checkVisibility()) continue;
      const from = node === range.startContainer ? range.startOffset : 0;
      const to = node === range.endContainer ? range.endOffset : node.length;
      if (from === to) continue;
      start = Math.min(start, at(from));
      end = Math.max(end, at(to));
    }
    return start < end ? { start, end } : undefined;
  }

  /**
   * The ranges on the page that show a stretch of the text, in whichever way it is viewed.
   * @param {{start: number, end: number}} stretch
   */
  rangesOf({ start, end }) {
    const ranges = [];
    for (const { node, at } of this.pieces()) {
      if (at(node.length) <= start || at(0) >= end) continue;
      let from = 0;
      let to = node.length;
      while (at(from + 1) <= start) from++;
      while (at(to - 1) >= end) to--;
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      ranges.push(range);
    }
    return ranges;
  }
}
