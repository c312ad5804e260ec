// Turns a stretch of text into a quote, and finds a quote on the page again.
// A quote holds words and no position on the page, so it outlasts a change in how spans are read or shown.
import { all } from "./dom.js";
import { Passage, unescaped } from "./sent-text.js";

const LEAST_CONTEXT = 32;
const MOST_CONTEXT = 512;

/** @typedef {{side: string, exact: string, prefix: string, suffix: string, start?: number, later?: number}} Quote */
/**
 * What a note is about. Only its writer sees words, which is the quote as it looked, and remark.
 * @typedef {{trace: string, span: string, quote?: Quote, words?: string, remark?: string}} Target
 */
/** @typedef {{start: number, end: number}} Stretch */

/** @param {Quote} quote */
const withContext = ({ prefix, exact, suffix }) => prefix + exact + suffix;

/** The API counts characters, where JavaScript counts the halves of an emoji. @param {string} text */
const countCharacters = (text) => Array.from(text).length;

/**
 * Moves a position that is between the halves of a character back to its start.
 * @param {string} text
 * @param {number} at
 */
const onCharacter = (text, at) => (at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : Math.max(at, 0));

/** @param {string} text @param {Stretch} stretch @param {number} context @param {string} side @returns {Quote} */
function quoteWith(text, { start, end }, context, side) {
  return {
    side,
    exact: text.slice(start, end),
    prefix: text.slice(onCharacter(text, start - context), start),
    suffix: text.slice(end, onCharacter(text, end + context)),
  };
}

/**
 * Takes as many words around a stretch as tell it from the rest of its text.
 * @param {string} text
 * @param {Stretch} stretch
 * @param {string} side
 */
function quoteIn(text, stretch, side) {
  for (let context = LEAST_CONTEXT; context <= MOST_CONTEXT; context *= 2) {
    const quote = quoteWith(text, stretch, context, side);
    if (text.indexOf(withContext(quote)) === text.lastIndexOf(withContext(quote))) return quote;
  }
  return { ...quoteWith(text, stretch, LEAST_CONTEXT, side), start: countCharacters(text.slice(0, stretch.start)) };
}

/** @param {Element} element */
export const traceOf = (element) => element.closest(".reading")?.getAttribute("data-trace") ?? "";

/**
 * Quotes a stretch of one of the passages in a source.
 * @param {HTMLElement} source
 * @param {Passage} passage
 * @param {Stretch} stretch
 * @returns {Target}
 */
export function targetIn(source, passage, stretch) {
  const quote = quoteIn(passage.text, stretch, source.dataset.side ?? "");
  const passages = Passage.within(source);
  const following = passages.slice(passages.findIndex(({ element }) => element === passage.element) + 1);
  // Counted from the end, since a page may leave out the earlier messages of a chat.
  const later = following.filter(({ text }) => text.includes(withContext(quote))).length;
  return {
    trace: traceOf(source),
    span: source.dataset.of ?? "",
    quote: later ? { ...quote, later } : quote,
    words: passage.wordsOf(stretch),
  };
}

/**
 * Finds a quote with its context. Of several matches, it takes the one nearest to the quote's start.
 * @param {string} text
 * @param {Quote} quote
 * @returns {Stretch | undefined}
 */
function findAsSent(text, quote) {
  const wanted = withContext(quote);
  const near = Array.from(text.slice(0, 2 * (quote.start ?? 0))).slice(0, quote.start).join("").length;
  const from = Math.max(near - quote.prefix.length, 0);
  const at = text.includes(wanted, from) ? text.indexOf(wanted, from) : text.lastIndexOf(wanted, from);
  if (at < 0) return undefined;
  return { start: at + quote.prefix.length, end: at + quote.prefix.length + quote.exact.length };
}

/** Finds a quote of a string that is shown inside JSON. @type {typeof findAsSent} */
function findUnescaped(json, quote) {
  if (!json.includes("\\")) return undefined;
  const { text, offsets } = unescaped(json);
  const found = findAsSent(text, quote);
  return found && { start: offsets[found.start], end: offsets[found.end] };
}

/** Finds a quote's own words, where the text around them is now read in another way. @type {typeof findAsSent} */
function findAlone(text, quote) {
  const alone = { ...quote, prefix: "", suffix: "" };
  const isUnmistakable = text.indexOf(quote.exact) === text.lastIndexOf(quote.exact);
  return isUnmistakable ? findAsSent(text, alone) : undefined;
}

/** Finds quotes in what is on the page now. It reads each text once. */
export class QuoteFinder {
  sources = all(".quotable");
  /** @type {Map<Element, Passage[]>} */
  passages = new Map();

  /**
   * The ranges that show a note's quote. There are none if its text isn't on the page.
   * @param {Target} target
   */
  rangesOf({ trace, span, quote }) {
    if (!quote) return [];
    const sameSide = this.sources.filter((each) => traceOf(each) === trace && each.dataset.side === quote.side);
    const own = sameSide.filter((each) => each.dataset.of === span);
    // A trace's own text is also some span's, so a quote of either shows in the other's view.
    const others = sameSide.filter((each) => own.length === 0 && (span === "" || each.dataset.of === ""));
    for (const find of [findAsSent, findUnescaped, findAlone]) {
      const searched = find === findAlone ? own : [...own, ...others];
      const ranges = searched.flatMap((source) => this.rangesIn(source, quote, find));
      if (ranges.length > 0) return ranges;
    }
    return [];
  }

  /** @param {Element} source @param {Quote} quote @param {typeof findAsSent} find */
  rangesIn(source, quote, find) {
    const passages = this.passages.get(source) ?? Passage.within(source);
    this.passages.set(source, passages);
    const matches = passages.flatMap((passage) => {
      const stretch = find(passage.text, quote);
      return stretch ? [{ passage, stretch }] : [];
    });
    const match = matches.at(-1 - (quote.later ?? 0));
    return match?.passage.rangesOf(match.stretch) ?? [];
  }
}
