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
function goTo(row) {
  mark(row);
  (row.matches("tr") ? one("[data-row-link]", row) : row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** @param {number} step */
export function moveRow(step) {
  const rows = all("[data-row]");
  const row = rows[rows.findIndex((row) => row === currentRow()) + step];
  if (row) goTo(row);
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

let placed = false;

onContent(() => {
  if (placed) return;
  placed = true;
  const cameFrom = /\/traces\/([0-9a-f]{32})/.exec(document.referrer)?.[1];
  const row = one(`[data-row="${CSS.escape(history.state?.row ?? cameFrom ?? "")}"]`);
  if (row) goTo(row);
  else one("[data-row]:has(.question)")?.classList.add("current");
});
