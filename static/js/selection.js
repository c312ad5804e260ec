// Ties the span tree to the page: selecting a span loads its content and, on the trace page, its scores and address.
// If that fails, the tree goes back to what is on show, so that they never disagree.
import { address } from "./address.js";
import { all, isModified, on, onContent, onHtmx, one } from "./dom.js";
import { mayLeave } from "./leaving.js";
import { Tree } from "./tree.js";

/** @type {Tree | undefined} */
let tree;
/** Counts selections, so that one can tell that it has been overtaken. */
let selections = 0;

export const activeTree = () => (tree?.element.isConnected ? tree : undefined);

const isTracePage = () => tree?.element.dataset.loads === "pane";
const shownSpan = () => one("#pane > .reading")?.dataset.span ?? "";
const addressedSpan = () => new URLSearchParams(location.search).get("span") ?? "";

/** @param {string} id */
function urlOf(id) {
  const page = isTracePage() ? location.href : address(`/traces/${tree?.element.dataset.trace}`);
  const url = new URL(page, location.href);
  if (id) url.searchParams.set("span", id);
  else url.searchParams.delete("span");
  return url.pathname + url.search;
}

/** Nothing may be given to what is about to be replaced. @param {boolean} isLoading */
function setLoading(isLoading) {
  for (const old of all(isTracePage() ? "#pane > *, #side > *" : "#pane > .reading")) old.inert = isLoading;
}

/** @param {Tree} tree @param {import("./tree.js").Row} row */
function load({ element }, row) {
  const [id, , , , , , , , , , previous] = row;
  const query = new URLSearchParams({ span: id, previous });
  const url = address(`/traces/${element.dataset.trace}/${element.dataset.loads}?${query}`);
  const place = isTracePage() ? { target: "#pane" } : { target: "#pane > .reading", swap: "outerHTML" };
  return htmx.ajax("GET", url, { source: element, ...place });
}

/** @param {Tree} tree @param {import("./tree.js").Row} row @param {"pushState" | "replaceState"} record */
async function select(tree, row, record) {
  selections += 1;
  const selection = selections;
  const isFree = isTracePage() ? mayLeave() : true;
  setLoading(true);
  const mayLoad = await isFree;
  if (mayLoad && selection === selections) await load(tree, row);
  if (selection !== selections) return;

  setLoading(false);
  const id = shownSpan();
  if (id === row[0]) one("#pane")?.scrollTo(0, 0);
  else tree.show(tree.indexOf(id));
  one("#selected-span")?.setAttribute("value", id);
  if (isTracePage() && id !== addressedSpan()) history[record](null, "", urlOf(id));
}

// The reply for a span that has since been left must not show, even for a moment.
/** @type {WeakMap<HtmxContext, number>} */
const askedBy = new WeakMap();

onHtmx("config:request", (context) => {
  if (context.sourceElement === tree?.element) askedBy.set(context, selections);
});

onHtmx("after:request", (context, event) => {
  if (askedBy.has(context) && askedBy.get(context) !== selections) event.preventDefault();
});

onContent(() => {
  const element = one("#tree");
  if (!element || element === tree?.element) return markScored();
  element.setAttribute("hx-sync", "this:replace");
  const rows = JSON.parse(/** @type {HTMLTemplateElement} */ (one("#tree-rows")).content.textContent ?? "");
  // Stepping through spans by key shouldn't fill the Back button.
  const fresh = new Tree(element, rows, urlOf, (row, byKey) => {
    select(fresh, row, byKey ? "replaceState" : "pushState");
  });
  tree = fresh;
  tree.draw();
});

/** Keeps the selected row's mark true to the scores beside it. */
function markScored() {
  if (!tree || !isTracePage()) return;
  const index = tree.indexOf(shownSpan());
  const row = tree.rows[index];
  const scores = all("#side form.score.stored, #side [data-score] .value").length;
  if (Boolean(scores) === Boolean(row[8])) return;
  row[8] = scores;
  tree.redraw(index);
}

on("drawn", "#side form.score", markScored);

addEventListener("popstate", () => {
  const index = tree?.indexOf(addressedSpan());
  if (!tree || !isTracePage() || index === undefined || index === tree.selected) return;
  tree.show(index);
  select(tree, tree.rows[index], "pushState");
});

on("click", ".tree-row", (row, event) => {
  if (isModified(event)) return;
  event.preventDefault();
  const index = Number(row.dataset.index);
  const isOnTwisty = event.target instanceof Element && event.target.closest(".twisty");
  if (isOnTwisty && tree?.hasChildren(index)) tree.toggle(index);
  else tree?.select(index, false);
  tree?.element.focus({ preventScroll: true });
});

on("click", "#pane [data-select-span]", (link, event) => {
  if (!tree || isModified(event) || !link.getAttribute("href")?.includes(tree.element.dataset.trace ?? "")) return;
  event.preventDefault();
  tree.select(tree.indexOf(link.dataset.selectSpan ?? ""), false);
});

on("click", "#next-error", () => tree?.next((row) => row[4]));
