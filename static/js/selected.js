// Works out what the selection points at, for a note.
import { all } from "./dom.js";
import { targetIn, traceOf } from "./quotes.js";
import { Passage } from "./sent-text.js";

const WAS_CUT = "A quote stays within one text, so only this part of your selection is quoted.";
const NOT_SENT = "Nothing is quoted: the selected words aren’t in an input or output as it was sent.";

/** What a step's one-line summary may leave out of JSON, or put in. */
const PUNCTUATION = /[\s"':,{}[\]…]+/;

/** @typedef {import("./quotes.js").Target} Target */

/** Each stretch of a sent text that a range covers, in order. @param {Range} range */
function* partsOf(range) {
  for (const source of all(".quotable").filter((each) => range.intersectsNode(each))) {
    for (const passage of Passage.within(source)) {
      const stretch = range.intersectsNode(passage.element) ? passage.stretchOf(range) : undefined;
      if (!stretch || !passage.text.slice(stretch.start, stretch.end).trim()) continue;
      if (!source.dataset.of && passage.element.closest(".tools")) continue; // those are some model call's
      yield { source, passage, stretch };
    }
  }
}

/** An element's text before a range, and in it. @param {Element} element @param {Range} range */
function textAround(element, range) {
  const part = new Range();
  part.selectNodeContents(element);
  const whole = part.toString();
  if (element.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  const before = whole.slice(0, whole.length - part.toString().length);
  if (element.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return { before, words: range.intersectsNode(element) ? part.toString().trim() : "" };
}

/** Patterns for some words: just as they are, and then with any punctuation between. @param {string} words */
function patternsFor(words) {
  const literal = (/** @type {string} */ text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const loose = words.split(PUNCTUATION).filter(Boolean).map(literal).join(PUNCTUATION.source);
  return [literal(words), loose].filter(Boolean).map((source) => new RegExp(source, "g"));
}

/**
 * Quotes the selected words of a step's summary from the input or output that it sums up.
 * @param {HTMLElement} gist
 * @param {Range} range
 */
function targetBehind(gist, range) {
  const { before, words } = textAround(gist, range);
  const sources = all(`.quotable[data-side="${gist.dataset.gistOf}"]`, gist.closest(".step") ?? gist);
  for (const pattern of patternsFor(words)) {
    const repeats = Array.from(before.matchAll(pattern)).length;
    for (const source of sources) {
      for (const passage of Passage.within(source).toReversed()) { // a summary is of the last message
        const stretch = passage.matches(pattern)[repeats];
        if (stretch) return targetIn(source, passage, stretch);
      }
    }
  }
  return undefined;
}

/**
 * Where a selection is, for when none of it can be quoted.
 * @param {Range} range
 * @returns {Target | undefined}
 */
function placeOf(range) {
  const reading = all(".reading[data-trace]").find((each) => range.intersectsNode(each.closest(".turn") ?? each));
  if (!reading) return undefined;
  const step = all(".step", reading).find((each) => each.contains(range.startContainer));
  return { trace: traceOf(reading), span: step?.dataset.step ?? reading.dataset.span ?? "", remark: NOT_SENT };
}

/**
 * One that runs over several texts points at its part of the first, and one in a step's summary at the result.
 * @returns {Target | undefined}
 */
export function selectedTarget() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const [first, second] = partsOf(range);
  const summary = range.startContainer.parentElement?.closest(".step > summary");
  if (summary) {
    const gists = all("[data-gist-of]", summary).filter((gist) => textAround(gist, range).words !== "");
    const target = gists.length > 0 ? targetBehind(gists[gists.length - 1], range) : undefined;
    const wasCut = gists.length > 1 || first !== undefined;
    return target ? { ...target, remark: wasCut ? WAS_CUT : undefined } : placeOf(range);
  }
  if (!first) return placeOf(range);
  return { ...targetIn(first.source, first.passage, first.stretch), remark: second ? WAS_CUT : undefined };
}
