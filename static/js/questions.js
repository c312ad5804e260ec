// The current question, which number keys answer before moving to the next.
import { all, on, onContent, one, reveal } from "./dom.js";
import { currentRow, moveRow } from "./rows.js";

/** @type {HTMLElement | undefined} */
let lastAnswered;

/** On a page of rows, only the current row's questions take keys. */
const scope = () => (one("[data-row] .question") ? (currentRow() ?? document.createElement("div")) : document);
const questions = () => all(".question", scope()).filter((question) => !question.closest("details:not([open])"));
const current = () => one(".question.current", scope());

/** @param {HTMLElement} within */
export const isAnswered = (within) => Boolean(one("input:checked", within) || /** @type {HTMLInputElement | null} */ (one(".typed", within))?.value.trim());

/** @param {HTMLElement | undefined} question */
function mark(question) {
  for (const other of all(".question.current")) other.classList.remove("current");
  question?.classList.add("current");
}

/** @param {HTMLElement | undefined} question */
function goTo(question) {
  mark(question);
  if (document.activeElement instanceof HTMLElement && document.activeElement.closest(".question")) document.activeElement.blur();
  question?.scrollIntoView({ block: "nearest" });
  if (question && takesTyping(question) && question.closest("#rubric")) one(".typed", question)?.focus();
}

/** @param {HTMLElement} question */
const takesTyping = (question) => !one("[data-answer-keys]:not([value=null])", question);

/** @param {number} step */
export function moveQuestion(step) {
  const list = questions();
  const at = list.findIndex((question) => question === current());
  goTo(list[at < 0 ? (step > 0 ? 0 : list.length - 1) : Math.min(Math.max(at + step, 0), list.length - 1)]);
}

/** Moves on from a question that has been answered. @param {HTMLElement} question */
export function moveOn(question) {
  const list = questions();
  lastAnswered = question;
  goTo(list[list.indexOf(question) + 1]);
  if (question.closest("[data-moves-on]")) moveRow(1);
}

/**
 * Answers the current question, if this key means anything to it.
 * @param {string} key
 */
export function answer(key) {
  const question = current();
  if (!question) return false;
  const choice = one(`[data-answer-keys~="${CSS.escape(key)}"]`, question);
  if (!choice) {
    if (/^\d$/.test(key)) one(".typed", question)?.focus(); // and the digit is typed there
    return false;
  }
  choice.click();
  moveOn(question);
  return true;
}

export function comment() {
  const question = (lastAnswered?.isConnected && !lastAnswered.closest("[data-row]:not(.current, [data-moves-on])") && lastAnswered) || current();
  const field = question && one(".comment", question);
  if (field) reveal(field);
  field?.focus();
}

function markFirstOpen() {
  const list = questions();
  const first = list.find((question) => !isAnswered(question)) ?? list[0];
  mark(first);
  return first;
}

/** @type {WeakSet<HTMLElement>} */
const seen = new WeakSet();

onContent(() => {
  const first = questions()[0];
  if (!first || seen.has(first)) return;
  seen.add(first);
  const question = markFirstOpen();
  if (question.closest("#rubric") && takesTyping(question)) one(".typed", question)?.focus();
});
on("restored", "#rubric", markFirstOpen);
on("rowchange", "[data-row]", markFirstOpen);
on("refused", "#rubric", (_, event) => goTo(/** @type {CustomEvent} */ (event).detail?.closest(".question") ?? current() ?? undefined));
on("focusin", ".question input", (input) => mark((lastAnswered = /** @type {HTMLElement} */ (input.closest(".question")))));
