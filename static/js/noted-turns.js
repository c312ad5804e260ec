// On a page of turns: which one a new note is about, and which one each note is on.
import { all, create, on, onContent, one } from "./dom.js";

/** How many pixels of a turn must show for it to be what is being read. */
const LEAST_SHOWN = 80;

/** @param {string} trace */
const turnOf = (trace) => one(`.turn > .reading[data-trace="${CSS.escape(trace)}"]`)?.parentElement;

/** As in "Turn 11", or nothing for a trace that isn't among the page's turns. @param {string} trace */
export function turnName(trace) {
  const number = turnOf(trace)?.dataset.turn;
  return number ? `Turn ${Number(number).toLocaleString("en")}` : "";
}

/** @param {HTMLElement} turn */
function isInView(turn) {
  const { top, bottom, height } = turn.getBoundingClientRect();
  const paneTop = turn.closest("#pane")?.getBoundingClientRect().top ?? 0;
  const shown = Math.min(bottom, innerHeight) - Math.max(top, paneTop, 0);
  return shown >= Math.min(LEAST_SHOWN, height / 2);
}

/**
 * The current turn or, once that has been scrolled away, the first in view.
 * @returns {import("./quotes.js").Target | undefined}
 */
export function turnBeingRead() {
  const current = all(".turn.current[data-row]");
  const turn = [...current, ...all(".turn[data-row]")].find(isInView) ?? current[0];
  return turn && { trace: turn.dataset.row ?? "", span: "" };
}

onContent(() => {
  for (const note of all(".note[data-trace]:not(:has([data-show-turn]))")) {
    const name = turnName(note.dataset.trace ?? "");
    if (!name) continue;
    const button = create("button", "link", name);
    button.dataset.showTurn = note.dataset.trace;
    one(".note-head", note)?.prepend(button);
  }
});

on("click", "[data-show-turn]", (button) => turnOf(button.dataset.showTurn ?? "")?.scrollIntoView({ block: "start" }));
