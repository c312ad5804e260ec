// The review screen: it never moves on past something that wasn't saved.
import { all, on, onContent, onHtmx, one } from "./dom.js";
import { isHeldBack, mayLeave } from "./leaving.js";
import { succeeded } from "./requests.js";

/** The request that will show the next item. @type {HtmxContext | undefined} */
let advancing;
/** Whether that request waits for something else to be saved. */
let isWaiting = false;
let showsSpans = false;

export const isAdvancing = () => advancing !== undefined || isWaiting;

/** @param {HtmxContext} context */
const advances = (context) => "advances" in context.sourceElement.dataset;

onHtmx("config:request", async (context, event) => {
  if (!advances(context) || !isHeldBack()) return;
  event.preventDefault();
  if (isAdvancing()) return;
  const source = context.sourceElement;
  isWaiting = true;
  const isSaved = await mayLeave();
  isWaiting = false;
  if (!isSaved || !source.isConnected) return;
  if (source instanceof HTMLFormElement) source.requestSubmit();
  else source.click();
});

onHtmx("before:request", (context) => {
  if (advances(context)) advancing = context;
});

// An answer changed now would be neither in this review nor in the next.
for (const type of ["click", "beforeinput"]) {
  on(type, "#rubric .question, .review .expected", (_, event) => {
    if (isAdvancing()) event.preventDefault();
  });
}

onHtmx("finally:request", (context) => {
  if (context !== advancing) return;
  advancing = undefined;
  if (!succeeded(context)) return;
  history.replaceState(null, "", location.pathname); // no longer at that item
  if (!document.activeElement?.closest(".question")) one("#pane")?.focus({ preventScroll: true });
  scrollTo(0, 0);
});

// Once work on an item has begun, the address names it. A reload might otherwise claim another, and strand the draft.
on("input", "[data-item] form[data-draft]", (form) => {
  const item = form.closest("[data-item]")?.getAttribute("data-item");
  if (item && !location.search.includes(item)) history.replaceState(null, "", `?item=${item}`);
});

/** @param {boolean} show */
function showSpans(show) {
  showsSpans = show;
  one(".review")?.classList.toggle("shows-spans", show);
  one("#show-spans")?.setAttribute("aria-pressed", String(show));
}

// Each is unfolded once, so that the reviewer can fold it again.
onContent(() => {
  for (const step of all("[data-unfolds-documents] .step:has(.documents, > summary .kind-retrieval)")) {
    if (!("unfolded" in step.dataset)) step.toggleAttribute("open", true);
    step.dataset.unfolded = "";
  }
});

on("click", "#show-spans", () => showSpans(!showsSpans));
on("wanted", ".review .spans", () => showSpans(true));
onContent(() => showSpans(showsSpans));
