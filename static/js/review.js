// The review screen: it never moves on past something that wasn't saved.
import { on, onContent, onHtmx, one } from "./dom.js";
import { isSaving, saved, succeeded } from "./requests.js";

/** The request that will show the next item. @type {HtmxContext | undefined} */
let advancing;
let showsSpans = false;

export const isAdvancing = () => advancing !== undefined;

onHtmx("config:request", (context, event) => {
  const source = context.sourceElement;
  if (!("advances" in source.dataset)) return;
  const failed = one("form.failed[data-autosave]");
  if (!advancing && !isSaving() && !failed) {
    advancing = context;
    return;
  }
  event.preventDefault();
  if (advancing) return; // a double submit
  if (failed && !isSaving()) {
    failed.scrollIntoView({ block: "nearest" });
    one("#rubric .state")?.replaceChildren("Save or empty the expected answer first.");
  } else {
    saved().then(() => source.isConnected && (source instanceof HTMLFormElement ? source.requestSubmit() : source.click()));
  }
});

onHtmx("finally:request", (context) => {
  if (context !== advancing) return;
  advancing = undefined;
  if (!succeeded(context)) return;
  history.replaceState(null, "", location.pathname); // no longer amending
  if (!document.activeElement?.closest(".question")) one("#pane")?.focus({ preventScroll: true });
  scrollTo(0, 0);
});

/** @param {boolean} show */
function showSpans(show) {
  showsSpans = show;
  one(".review")?.classList.toggle("shows-spans", show);
  one("#show-spans")?.setAttribute("aria-pressed", String(show));
}

on("click", "#show-spans", () => showSpans(!showsSpans));
on("wanted", ".review .spans", () => showSpans(true));
onContent(() => showSpans(showsSpans));
