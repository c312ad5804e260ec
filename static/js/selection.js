// Ties the span tree to the page: selecting a span loads its content and, on the trace page, goes in the URL.
import { all, isModified, on, onContent, one } from "./dom.js";
import { saved } from "./requests.js";
import { Tree } from "./tree.js";

/** @type {Tree | undefined} */
let tree;

export const activeTree = () => (tree?.element.isConnected ? tree : undefined);

const isTracePage = () => tree?.element.dataset.loads === "pane";

/** @param {string} id */
function urlOf(id) {
  const url = new URL(isTracePage() ? location.href : `/traces/${tree?.element.dataset.trace}`, location.href);
  if (id) url.searchParams.set("span", id);
  else url.searchParams.delete("span");
  return url.pathname + url.search;
}

/** @param {import("./tree.js").Row} row */
async function load(row) {
  const [id, , , , , , , , , , previous] = row;
  const { element } = /** @type {Tree} */ (tree);
  /** @type {HTMLInputElement} */ (one("#selected-span")).value = id;
  // A key pressed now must not score the span that is still on show.
  if (isTracePage()) for (const question of all(".question.current")) question.classList.remove("current");
  await saved();
  const url = `/traces/${element.dataset.trace}/${element.dataset.loads}?${new URLSearchParams({ span: id, previous })}`;
  await htmx.ajax("GET", url, isTracePage() ? { source: element, target: "#pane" } : { source: element, target: "#pane > .reading", swap: "outerHTML" });
  one("#pane")?.scrollTo(0, 0);
}

onContent(() => {
  const element = one("#tree");
  if (!element || element === tree?.element) return markScored();
  element.setAttribute("hx-sync", "this:replace");
  const rows = JSON.parse(/** @type {HTMLTemplateElement} */ (one("#tree-rows")).content.textContent ?? "");
  tree = new Tree(element, rows, urlOf, (row, byKey) => {
    // Stepping through spans by key shouldn't fill the Back button.
    if (isTracePage()) history[byKey ? "replaceState" : "pushState"](null, "", urlOf(row[0]));
    load(row);
  });
  tree.draw();
});

/** Keeps the selected row's mark true to the scores beside it. */
function markScored() {
  const row = tree?.rows[tree.selected];
  if (!row || !isTracePage() || one("#pane > .reading")?.dataset.span !== row[0]) return;
  const scores = all("#side [data-clear], #side [data-score] .value").length;
  if (Boolean(scores) === Boolean(row[8])) return;
  row[8] = scores;
  tree?.draw();
}

addEventListener("popstate", () => {
  const index = tree?.indexOf(new URLSearchParams(location.search).get("span") ?? "") ?? 0;
  if (!tree || !isTracePage() || index === tree.selected) return;
  tree.show(index);
  load(tree.rows[index]);
});

on("click", ".tree-row", (row, event) => {
  if (isModified(event)) return;
  event.preventDefault();
  const index = Number(row.dataset.index);
  if (event.target instanceof Element && event.target.closest(".twisty") && tree?.hasChildren(index)) tree.toggle(index);
  else tree?.select(index, false);
  tree?.element.focus({ preventScroll: true });
});

on("click", "#pane [data-select-span]", (link, event) => {
  if (!tree || isModified(event) || !link.getAttribute("href")?.includes(tree.element.dataset.trace ?? "")) return;
  event.preventDefault();
  tree.select(tree.indexOf(link.dataset.selectSpan ?? ""), false);
});

on("click", "#next-error", () => tree?.next((row) => row[4]));
