// Typesets the formulas in a model's prose. One that can't be typeset stays as it was sent.
import { all, create, onContent } from "./dom.js";

/** @typedef {{render(tex: string, into: Element, options: object): void}} Temml */

/** @type {Promise<Temml> | undefined} */
let library;

/** @param {string} name */
const vendored = (name) => new URL(`../vendor/temml/${name}`, import.meta.url).href;

/** Temml is larger than all our own scripts, so only a page with a formula fetches it. @returns {Promise<Temml>} */
function load() {
  const styles = document.createElement("link");
  styles.rel = "stylesheet";
  styles.href = vendored("temml-0.14.0.css");
  const script = document.createElement("script");
  script.src = vendored("temml-0.14.0.min.js");
  document.head.append(styles, script);
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(Reflect.get(window, "temml"));
    script.onerror = reject;
  });
}

/**
 * @param {Temml} temml
 * @param {HTMLElement} formula
 */
function typeset(temml, formula) {
  const tex = formula.dataset.tex ?? "";
  delete formula.dataset.tex;
  const result = create("span", "added");
  try {
    temml.render(tex, result, {
      displayMode: formula.matches(".display"),
      throwOnError: true,
      maxSize: [10, 100], // in em and in points, so that a rule or a space can't fill the page
      macros: { "\\pmb": "\\boldsymbol" }, // Temml's own takes an inline style, which our pages don't allow
    });
  } catch {
    return;
  }
  formula.title = tex.trim();
  formula.classList.add("typeset");
  formula.append(result);
  if (formula.scrollWidth > formula.clientWidth) formula.tabIndex = 0; // so that the keyboard can scroll it
}

onContent(async () => {
  const waiting = () => all(".formula[data-tex]");
  if (waiting().length === 0) return;
  library ??= load();
  try {
    const temml = await library;
    for (const formula of waiting()) typeset(temml, formula);
    document.dispatchEvent(new Event("typeset"));
  } catch {
    library = undefined; // the next content tries again
  }
});
