// The current question, which number keys answer before moving to the next.
import { all, on, onContent, one, reveal, toast } from "./dom.js";
import { currentRow, moveRow } from "./rows.js";

/** How long 1 waits for a 0, on a scale that has a 10. */
const SECOND_DIGIT_MS = 1000;

/** The question that a key just answered, until the person goes to another. @type {HTMLElement | undefined} */
let justAnswered;
/**
 * A key that may be the first of two. Nothing is chosen until that is known, so that 10 is one change.
 * @type {{question: HTMLElement, key: string, timer: number} | undefined}
 */
let firstDigit;

function questions() {
  // On a page of rows, only the current row's questions take keys.
  const scope = one("[data-row] .question") ? currentRow() : document;
  return scope ? all(".question", scope).filter((question) => !question.closest("[inert]")) : [];
}

const current = () => questions().find((question) => question.matches(".current"));

/** @param {HTMLElement} question */
const isAnswered = (question) => Boolean(one("input:checked, .typed:not(:placeholder-shown)", question));

/** @param {HTMLElement} question */
const takesTyping = (question) => !one("[data-answer-keys]:not([value=null])", question);

/** @param {HTMLElement} question @param {string} keys */
const choiceFor = (question, keys) => one(`[data-answer-keys~="${CSS.escape(keys)}"]`, question);

/** Answers with the digit that was waiting, and with a second if it is given. */
function finishNumber(secondDigit = "") {
  if (!firstDigit) return;
  const { question, key, timer } = firstDigit;
  clearTimeout(timer);
  firstDigit = undefined;
  choiceFor(question, key)?.classList.remove("waiting");
  choiceFor(question, key + secondDigit)?.click();
  moveOn(question);
}

/** @param {KeyboardEvent} event */
const isSecondDigit = ({ key }) => Boolean(firstDigit && choiceFor(firstDigit.question, firstDigit.key + key));

// Whatever else the person does, the digit that they typed counts first.
addEventListener("keydown", (event) => isSecondDigit(event) || finishNumber(), { capture: true });
addEventListener("pointerdown", () => finishNumber(), { capture: true });
addEventListener("blur", () => finishNumber());

/** @param {Element | undefined} question */
function mark(question) {
  justAnswered = undefined;
  for (const other of all(".question.current")) other.classList.remove("current");
  question?.classList.add("current");
}

/** @param {HTMLElement | undefined} question */
function goTo(question) {
  mark(question);
  if (!question) return;
  question.scrollIntoView({ block: "nearest" });
  if (takesTyping(question) && question.closest("#rubric")) one(".typed", question)?.focus();
  else if (document.activeElement?.closest(".question")) question.focus({ preventScroll: true });
}

/** @param {number} step */
export function moveQuestion(step) {
  const list = questions();
  const at = list.findIndex((question) => question === current());
  if (at < 0) goTo(list.at(step > 0 ? 0 : -1));
  else goTo(list[at + step] ?? list[at]);
}

/** Moves on from a question that has been answered. @param {HTMLElement} question */
function moveOn(question) {
  const list = questions();
  goTo(list[list.indexOf(question) + 1]);
  if (question.closest("[data-moves-on]")) moveRow(1);
  justAnswered = question;
}

/** Lets the key that is being pressed begin a new number, in place of any that is there. @param {HTMLElement} question */
function startTyping(question) {
  const field = /** @type {HTMLInputElement | null} */ (one(".typed", question));
  field?.focus();
  field?.select();
}

/**
 * Answers the current question, if this key means anything to it.
 * @param {string} key
 */
export function answer(key) {
  if (firstDigit) {
    finishNumber(key);
    return true;
  }
  const question = current();
  if (!question) {
    if (/^[\dyn]$/.test(key) && one("[inert] .question")) toast("Not scored: what comes next is still loading.");
    return false;
  }
  const choice = choiceFor(question, key);
  if (!choice) {
    if (/^[\d.-]$/.test(key)) startTyping(question);
    return false;
  }
  if (choiceFor(question, `${key}0`)) {
    choice.classList.add("waiting");
    firstDigit = { question, key, timer: setTimeout(finishNumber, SECOND_DIGIT_MS) };
  } else {
    choice.click();
    if (!choice.matches("[type=checkbox]")) moveOn(question); // of several boxes, more may apply
  }
  return true;
}

/** Comments on the answer just given, or else on the current question. */
export function comment() {
  const question = justAnswered?.isConnected ? justAnswered : current();
  const field = question && one(".comment", question);
  if (!field) return;
  const isAside = question === justAnswered;
  reveal(field);
  field.focus();
  if (isAside) justAnswered = question;
}

/**
 * Leaves a question's text field. Moves on if it was the value, or a comment on the answer just given.
 * @param {HTMLElement} field
 */
export function leaveField(field) {
  const question = /** @type {HTMLElement} */ (field.closest(".question"));
  const isDone = field.matches(".typed") ? isAnswered(question) : question === justAnswered;
  question.focus({ preventScroll: true });
  if (isDone) moveOn(question);
}

/**
 * Leaves a typed value. If that leads to another row, the next value is typed too: as keys, its digits would each rule.
 * @param {HTMLElement} field
 */
export function typeNext(field) {
  const row = currentRow();
  leaveField(field);
  const next = current();
  if (next && currentRow() !== row) startTyping(next);
}

/**
 * Tab from a typed answer lands on the same question's other controls, but the next key is meant for the next question.
 * @param {HTMLElement} question
 * @param {Event} event
 */
function followFocus(question, event) {
  const { relatedTarget: left, target } = /** @type {FocusEvent} */ (event);
  const typedAnswer = one("#rubric .typed:not(:placeholder-shown)", question);
  const isDone = typedAnswer && left === typedAnswer && target !== one(".comment", question);
  const list = questions();
  const next = isDone ? list[list.indexOf(question) + 1] : undefined;
  mark(next ?? question);
  if (next) justAnswered = question;
}

function markFirstOpen() {
  const list = questions();
  const first = list.find((question) => !isAnswered(question)) ?? list[0];
  mark(first);
  return first;
}

/** @type {WeakSet<HTMLElement>} */
const seen = new WeakSet();

/** Starts on questions that are new to the page. */
function startQuestions() {
  const first = questions()[0];
  if (!first || seen.has(first)) return;
  seen.add(first);
  const question = markFirstOpen();
  if (question.closest("#rubric") && takesTyping(question)) one(".typed", question)?.focus();
}

/** @type {WeakSet<HTMLElement>} */
const asked = new WeakSet();

/** Goes to a question that a lead added to an open review, so that the next key answers it. */
function startAddedQuestion() {
  const list = all("#rubric .question");
  const added = list.filter((question) => !asked.has(question));
  for (const question of added) asked.add(question);
  if (added.length > 0 && added.length < list.length) goTo(added[0]);
}

onContent(startQuestions);
onContent(startAddedQuestion);
on("restored", "#rubric", markFirstOpen);
on("rowchange", "[data-row]", markFirstOpen);
on("refused", "#rubric", (_, event) => {
  const question = /** @type {CustomEvent} */ (event).detail?.closest(".question");
  const isTyping = document.activeElement?.matches(".typed, .comment");
  if (question && !isTyping) goTo(question);
});
// Where a number may be negative, a minus by itself means "can't judge" once the field is left.
on("focusout", "#rubric .typed", (field) => {
  const question = /** @type {HTMLElement} */ (field.closest(".question"));
  if (/** @type {HTMLInputElement} */ (field).value.trim() === "-") choiceFor(question, "-")?.click();
});
on("focusin", ".question", followFocus);
on("undone", ".question", mark);
