// Shows everything as it was sent: no Markdown, typeset formulas or JSON trees. The choice lasts as long as the tab.
import { all, on, onContent } from "./dom.js";

const SETTING = "as-sent";

/**
 * The text that was sent, for an element that views/markup rendered or any part of one.
 * @param {Element | DocumentFragment} rendered
 */
export function sentText(rendered) {
  const copy = /** @type {Element} */ (rendered.cloneNode(true));
  for (const added of all(".added", copy)) added.remove();
  return copy.textContent ?? "";
}

const isOn = () => sessionStorage.getItem(SETTING) !== null;

function apply() {
  document.documentElement.classList.toggle("as-sent", isOn());
  for (const button of all("[data-as-sent]")) button.ariaPressed = String(isOn());
  // JSON's own text waits in a template, so that Find doesn't meet each word twice.
  for (const template of /** @type {HTMLTemplateElement[]} */ (all(".formatted > template"))) {
    if (isOn()) unpack(template);
    else template.nextElementSibling?.remove();
  }
}

/** @param {HTMLTemplateElement} template */
function unpack(template) {
  if (template.nextElementSibling) return;
  const content = document.importNode(template.content, true);
  const text = content.firstElementChild;
  template.after(content);
  if (text) htmx.process(text); // it may have a "Show all"
}

on("click", "[data-as-sent]", () => {
  if (isOn()) sessionStorage.removeItem(SETTING);
  else sessionStorage.setItem(SETTING, "");
  apply();
});

onContent(apply);
addEventListener("pageshow", apply); // after Back, the choice may have changed on the page that was left
