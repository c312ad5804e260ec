// The session page. One panel scores the whole session or the current turn, and the address says which.
import { all, on, onContent, onHtmx, one } from "./dom.js";
import { mayLeave } from "./leaving.js";
import { saved } from "./requests.js";
import { currentRow, goToRow } from "./rows.js";

/** Whether the panel is to follow the current turn. */
let followsTurn = false;
/** Counts changes of subject, so that one can tell that it has been overtaken. */
let changes = 0;

/** The trace that the panel scores, or "" for the whole session. */
const scoredTurn = () => one("[data-scored-turn]")?.dataset.scoredTurn ?? "";
/** @param {string} trace */
const turnOf = (trace) => one(`.turn[data-row="${trace}"]`);
const currentNumber = () => Number(currentRow()?.dataset.turn ?? 0);

function drawSwitch() {
  one('[data-subject="session"]')?.setAttribute("aria-pressed", String(!followsTurn));
  one('[data-subject="turn"]')?.setAttribute("aria-pressed", String(followsTurn));
  one('[data-subject="turn"]')?.replaceChildren(`Turn ${currentNumber().toLocaleString("en")}`);
}

function recordPlace() {
  const url = new URL(location.href);
  url.searchParams.set("turn", currentRow()?.dataset.row ?? "");
  if (followsTurn) url.searchParams.set("scoring", "turn");
  else url.searchParams.delete("scoring");
  history.replaceState(history.state, "", url);
}

/** @param {string} turn */
const panelUrl = (turn) => `${one("#scores")?.dataset.panelUrl}&turn=${turn}`;

/** @param {HTMLElement} box @param {string} turn */
async function loadPanel(box, turn) {
  box.setAttribute("hx-sync", "this:replace");
  await htmx.ajax("GET", panelUrl(turn), { source: box, target: "#scores" });
}

/** Brings the panel to what was chosen. If that fails, the choice goes back to what is on show. */
async function follow() {
  const box = one("#scores");
  if (!box) return;
  changes += 1;
  const change = changes;
  const wanted = followsTurn ? (currentRow()?.dataset.row ?? "") : "";
  drawSwitch();
  if (wanted !== scoredTurn()) {
    const isFree = mayLeave();
    // Nothing may be given to a panel that is about to be replaced.
    for (const old of all("#scores > *")) old.inert = true;
    const mayLoad = await isFree;
    if (mayLoad && change === changes) await loadPanel(box, wanted);
    if (change !== changes) return;
  }
  for (const shown of all("#scores > *")) shown.inert = false;
  followsTurn = scoredTurn() !== "";
  const scored = turnOf(scoredTurn());
  if (scored && scored !== currentRow()) goToRow(scored);
  drawSwitch();
  recordPlace();
}

// The reply for a subject that has since been left must not show, even for a moment.
/** @type {WeakMap<HtmxContext, number>} */
const askedBy = new WeakMap();

onHtmx("config:request", (context) => {
  if (context.sourceElement.id === "scores") askedBy.set(context, changes);
});

onHtmx("after:request", (context, event) => {
  if (askedBy.has(context) && askedBy.get(context) !== changes) event.preventDefault();
});

/** Keeps the line under a turn true to the panel. */
async function sumUpScores() {
  const turn = scoredTurn();
  const line = one(`.turn[data-row="${turn}"] .turn-scores`);
  if (!line) return;
  await saved();
  line.setAttribute("hx-sync", "this:queue last");
  htmx.ajax("GET", `${panelUrl(turn)}&summary=true`, { source: line, target: line });
}

on("drawn", "#scores form.score:has(.state:not(:empty))", sumUpScores);
onHtmx("finally:request", ({ sourceElement }) => {
  if (sourceElement.closest("#scores .add-score")) sumUpScores();
});

on("rowchange", ".session .turn", follow);

on("click", "[data-subject]", ({ dataset: { subject } }) => {
  followsTurn = subject === "other" ? !followsTurn : subject === "turn";
  follow();
});

on("click", "[data-score-turn]", async (button) => {
  followsTurn = true;
  goToRow(/** @type {HTMLElement} */ (button.closest(".turn")));
  await follow();
  one("#scores")?.scrollIntoView({ block: "nearest" }); // on a phone it is below the chat
});

on("click", "[data-failed-turns]", async (button) => {
  /** @type {number[]} */
  const failed = JSON.parse(button.dataset.failedTurns ?? "[]");
  const next = failed.find((number) => number > currentNumber()) ?? failed[0];
  const turn = one(`.turn[data-turn="${next}"]`);
  if (turn) return goToRow(turn);
  const url = new URL(location.href);
  url.searchParams.set("turn", String(next));
  if (await mayLeave()) document.dispatchEvent(new CustomEvent("redirect", { detail: url.href }));
});

// Earlier turns come in above what is being read, which stays where it is.
onHtmx("before:swap", ({ sourceElement: button }) => {
  const first = button.matches("[data-earlier-turns]") && button.nextElementSibling;
  if (!first) return;
  const top = first.getBoundingClientRect().top;
  const keepPlace = () => {
    const pane = first.closest("#pane");
    const scroller = pane && pane.scrollHeight > pane.clientHeight ? pane : window;
    scroller.scrollBy(0, first.getBoundingClientRect().top - top);
  };
  document.addEventListener("htmx:after:settle", keepPlace, { once: true });
});

let opened = false;

onContent(() => {
  if (opened || !one("#scores")) return;
  opened = true;
  if (currentNumber() > 1) currentRow()?.scrollIntoView({ block: "start" });
});

followsTurn = scoredTurn() !== "";
