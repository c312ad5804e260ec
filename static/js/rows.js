// The current row of a list, which j and k move.
import { all, isModified, on, onContent, one } from "./dom.js";

export const currentRow = () => one("[data-row].current");

/** @param {HTMLElement} row */
function mark(row) {
  if (row === currentRow()) return;
  currentRow()?.classList.remove("current");
  row.classList.add("current");
  // For coming back to the list at the same place.
  history.replaceState({ row: row.dataset.row }, "");
  row.dispatchEvent(new Event("rowchange", { bubbles: true }));
}

/** @param {HTMLElement} row */
export function goToRow(row) {
  mark(row);
  (row.matches("tr") ? one("[data-row-link]", row) : row)?.focus({ preventScroll: true });
  const isTall = row.offsetHeight > innerHeight / 2; // and so is read from its top
  row.scrollIntoView({ block: isTall ? "start" : "nearest" });
}

/** @param {number} step */
export function moveRow(step) {
  const rows = all("[data-row]");
  const row = rows[rows.findIndex((row) => row === currentRow()) + step];
  if (row) goToRow(row);
}

on("focusin", "[data-row]", mark);

on("click", "tr[data-row]", (row, event) => {
  const onControl = event.target instanceof Element && event.target.closest("a, label, button");
  if (!onControl && !isModified(event) && getSelection()?.isCollapsed) one("[data-row-link]", row)?.click();
});

/** @returns {HTMLInputElement[]} */
const ticks = () => all("input[form=selection]");

on("change", "[data-select-all], input[form=selection]", (/** @type {HTMLInputElement} */ box) => {
  if ("selectAll" in box.dataset) for (const tick of ticks()) tick.checked = box.checked;
  const selected = ticks().filter((tick) => tick.checked).length;
  one("#selection [data-selected]")?.replaceChildren(selected ? `${selected} ` : "");
});

/** The trace or the session whose page led here. */
function rowJustLeft() {
  const from = new URL(document.referrer || location.origin);
  if (from.pathname.endsWith("/sessions")) return from.searchParams.get("id") ?? "";
  return /\/traces\/([0-9a-f]{32})/.exec(from.pathname)?.[1] ?? "";
}

let placed = false;

onContent(() => {
  if (placed) return;
  placed = true;
  const row = one(`[data-row="${CSS.escape(history.state?.row ?? rowJustLeft())}"]`);
  if (row) goToRow(row);
  else one("[data-row]:has(.question)")?.classList.add("current");
});
