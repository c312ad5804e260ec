export const TEXT_FIELD = "textarea, select, input:not([type=radio], [type=checkbox])";

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {T | null}
 */
export const one = (selector, within = document) => within.querySelector(selector);

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export const all = (selector, within = document) =>
  Array.from(/** @type {NodeListOf<T>} */ (within.querySelectorAll(selector)));

/**
 * Handles an event on any element that matches, now or later.
 * @template {Element} [T=HTMLElement]
 * @param {string} type
 * @param {string} selector
 * @param {(element: T, event: Event) => void} handle
 */
export function on(type, selector, handle) {
  const listener = (/** @type {Event} */ event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(/** @type {T} */ (element), event);
  };
  document.addEventListener(type, listener, true); // before htmx reads a form, and for events that don't bubble
}

/**
 * @param {string} name an htmx event, less its prefix
 * @param {(context: HtmxContext, event: Event) => void} handle
 */
export function onHtmx(name, handle) {
  document.addEventListener(`htmx:${name}`, (event) => handle(/** @type {CustomEvent} */ (event).detail.ctx, event));
}

/**
 * Runs once the page has loaded, and again after each swap.
 * @param {() => void} enhance
 */
export function onContent(enhance) {
  queueMicrotask(enhance);
  document.addEventListener("htmx:after:settle", enhance);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function create(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "icon");
  svg.ariaHidden = "true";
  const use = document.createElementNS("http://www.w3.org/2000/svg", "use");
  use.setAttribute("href", `${document.body.dataset.icons}#${name}`);
  svg.append(use);
  return svg;
}

/**
 * Opens every fold that hides an element.
 * @param {Element} element
 */
export function reveal(element) {
  for (let at = element.parentElement; at; at = at.parentElement) {
    if (at instanceof HTMLDetailsElement && !at.firstElementChild?.contains(element)) at.open = true;
    if (at.classList.contains("clamped")) at.classList.add("unclamped");
  }
}

/** Whether a click should be left to the browser, as for opening a new tab. @param {Event} event */
export const isModified = (event) =>
  event instanceof MouseEvent && (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

/**
 * Storage may be full or turned off. The page itself still works then.
 * @template T
 * @param {() => T} use
 */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

let toastTimer = 0;

/** Says something that has no place on the page. @param {string} message */
export function toast(message) {
  one("#toast")?.replaceChildren(message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => one("#toast")?.replaceChildren(), 2000 + 60 * message.length);
}
