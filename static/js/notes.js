// Writing notes: what a new one is about, the button that offers one beside a selection, edits and replies.
import { address } from "./address.js";
import { all, create, icon, on, onContent, one, reveal, toast } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { highlightQuotes } from "./highlights.js";
import { turnBeingRead, turnName } from "./noted-turns.js";
import { released } from "./pointer.js";
import { clearProblem } from "./problems.js";
import { selectedTarget } from "./selected.js";

const LONGEST_QUOTE = 10_000;

/** @typedef {import("./quotes.js").Target} Target */

const composer = () => /** @type {HTMLFormElement | null} */ (one("form.new-note"));

/** @param {HTMLElement} form @param {string} name */
const field = (form, name) => /** @type {HTMLInputElement} */ (one(`[name=${name}]`, form));

/** @param {HTMLElement} form @returns {Target | undefined} */
const targetOf = (form) => JSON.parse(field(form, "target").value || "null") ?? undefined;

/** Names a target's turn, and its span unless a quote shows that. @param {Target} target */
function placeName({ trace, span, quote }) {
  const turn = turnName(trace);
  if (quote) return turn;
  const step = one(`.reading[data-trace="${trace}"] .step[data-step="${span}"] b`)?.textContent;
  const place = [turn, step].filter(Boolean).join(" · ");
  if (place) return place;
  if (!one(`.reading[data-trace="${trace}"]`)) return "A turn that isn’t on this page";
  return span ? "A span" : "This trace";
}

/** Shows what the form's note will be about. @param {HTMLElement} form */
function showTarget(form) {
  const target = targetOf(form);
  one(".place", form)?.replaceChildren(target ? placeName(target) : "");
  one(".quote", form)?.replaceChildren(target?.words || (target?.quote?.exact ?? ""));
  one(".remark", form)?.replaceChildren(target?.remark ?? "");
  if (target) form.dataset.target = field(form, "target").value;
  else delete form.dataset.target;
  highlightQuotes();
}

/** @param {HTMLElement} form @param {Target | undefined} target */
function aim(form, target) {
  field(form, "target").value = target ? JSON.stringify(target) : "";
  field(form, "target").dispatchEvent(new Event("input", { bubbles: true })); // for the draft
  showTarget(form);
}

/** Starts a note on the selected text or, without any, on what is on show. */
function startNote() {
  const form = composer();
  if (!form) return;
  const selected = selectedTarget();
  if ((selected?.quote?.exact.length ?? 0) > LONGEST_QUOTE) return toast("That is too much to quote. Select less.");
  const isUnderWay = field(form, "text").value !== "";
  getSelection()?.removeAllRanges();
  reveal(form);
  field(form, "text").focus({ preventScroll: true });
  if (selected || !isUnderWay) aim(form, selected ?? turnBeingRead());
  form.scrollIntoView({ block: "nearest" });
}

on("click", "[data-start-note]", startNote);
on("restored", "form.new-note", showTarget);

on("click", "form.new-note [data-unquote]", (button) => {
  const form = /** @type {HTMLElement} */ (button.closest("form"));
  aim(form, undefined);
  field(form, "text").focus();
});

/** On a page of turns a note is always about one. @param {HTMLElement} text */
function aimAtTurn(text) {
  const form = /** @type {HTMLElement} */ (text.closest("form"));
  const target = targetOf(form);
  const isSettled = target && (target.quote || target.span || field(form, "text").value !== "");
  const turn = isSettled ? undefined : turnBeingRead();
  if (turn) aim(form, turn);
}

on("focusin", "form.new-note textarea", aimAtTurn);
// Saving a note leaves the focus where the next one is typed.
on("beforeinput", "form.new-note:not([data-target]) textarea", aimAtTurn);

on("click", "[data-edit-note]", (button) => {
  const form = /** @type {HTMLElement} */ (one("form.edit", button.closest(".note") ?? button));
  form.classList.add("open");
  field(form, "text").focus();
});

on("click", "[data-cancel-edit]", (button) => {
  const form = /** @type {HTMLFormElement} */ (button.closest("form"));
  form.classList.remove("open");
  clearProblem(form);
  discardDraft(form);
});

on("click", ".thread summary", (summary) => {
  setTimeout(() => one("textarea", summary.parentElement ?? summary)?.focus()); // once the click has opened it
});

/** Each note's latest copy. @type {Map<string, HTMLElement>} */
const copies = new Map();

// A note that was sent again comes back a second time, and the later copy is the true one.
onContent(() => {
  const arrived = all(".notes .note[id]").filter((note) => copies.get(note.id) !== note);
  for (const note of arrived) {
    copies.get(note.id)?.remove();
    copies.set(note.id, note);
  }
});

/** The traces whose notes each panel has asked for. @type {WeakMap<HTMLElement, Set<string>>} */
const loaded = new WeakMap();

// Earlier turns come to the page after its notes did.
onContent(() => {
  const panel = one(".notes[data-trace]");
  const list = panel && one(".threads", panel);
  if (!panel || !list) return;
  const known = loaded.get(panel) ?? new Set([panel.dataset.trace ?? ""]);
  loaded.set(panel, known);
  const query = new URLSearchParams({ queue: panel.dataset.queue ?? "" });
  for (const { dataset } of all(".reading[data-trace]")) {
    const trace = dataset.trace ?? "";
    if (!known.has(trace)) query.append("trace", trace);
    known.add(trace);
  }
  if (!query.has("trace")) return;
  htmx.ajax("GET", address(`/notes/threads?${query}`), { source: list, target: list, swap: "beforeend" });
});

const offer = create("button", "button note-offer", "Note", create("kbd", "", "w"));
offer.dataset.startNote = "";
offer.addEventListener("mousedown", (event) => event.preventDefault()); // which would end the selection

function placeOffer() {
  const boxes = composer() && selectedTarget() ? getSelection()?.getRangeAt(0).getClientRects() : undefined;
  const end = Array.from(boxes ?? []).findLast((box) => box.width > 0);
  if (!end) return offer.remove();
  // Making an icon fetches the file of icons, which most pages can do without.
  if (!one(".icon", offer)) offer.prepend(icon("pencil"));
  if (!offer.isConnected) one("main")?.append(offer);
  const left = Math.min(end.right - offer.offsetWidth / 2, innerWidth - offer.offsetWidth - 8);
  offer.style.left = `${Math.max(left, 8)}px`;
  offer.style.top = `${end.bottom + 6}px`;
}

let isPlacing = false;

async function placeOfferSoon() {
  if (isPlacing) return;
  isPlacing = true;
  await released();
  await new Promise(requestAnimationFrame);
  isPlacing = false;
  placeOffer();
}

document.addEventListener("selectionchange", placeOfferSoon);
document.addEventListener("scroll", () => offer.isConnected && placeOfferSoon(), true);
