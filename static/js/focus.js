// When the focused element goes away, focus stays near it, and doesn't fall to the top of the page.

const HOMES = "fieldset, form, section, [id], [tabindex]";
const SEEN = { visibilityProperty: true };

/** The focused element, then each element around it. @type {HTMLElement[]} */
let path = [];

document.addEventListener("focusin", (event) => {
  path = event.composedPath().filter((target) => target instanceof HTMLElement);
});

/** Call after removing or hiding something that may have had focus. */
export function keepFocus() {
  const [focused, ...around] = path;
  const hasMoved = document.activeElement !== document.body && document.activeElement !== focused;
  if (!focused || focused.checkVisibility(SEEN) || hasMoved) return;
  const home = around.find((element) => element.matches(HOMES) && element.checkVisibility(SEEN));
  if (!home) return;
  if (!home.hasAttribute("tabindex")) home.tabIndex = -1;
  home.focus({ preventScroll: true });
}

document.addEventListener("htmx:after:settle", () => setTimeout(keepFocus));
