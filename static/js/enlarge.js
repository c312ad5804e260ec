// A click on an image shows it as large as the window allows, and another click at its own size.

document.addEventListener("click", (event) => {
  const image = event.target instanceof Element ? imageAt(event.target) : null;
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!image || wantsNewTab) return;
  event.preventDefault();
  enlarge(image);
});

/**
 * Enter on an image's link clicks the link, and not the image.
 * @param {Element} target
 * @returns {HTMLImageElement | null}
 */
function imageAt(target) {
  return target.closest("img.inline-image") ?? target.closest(".attachment > a")?.querySelector("img") ?? null;
}

/** @param {HTMLImageElement} original */
function enlarge(original) {
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.ariaLabel = original.alt || "Image";

  const image = new Image();
  image.src = original.src;
  image.alt = original.alt;
  const zoom = button("zoom", image);
  zoom.ariaLabel = "Actual size";
  zoom.ariaPressed = "false";
  zoom.addEventListener("click", (event) => {
    if (isSecondClick(event)) return;
    zoom.ariaPressed = String(zoom.ariaPressed === "false");
  });

  dialog.append(button("button close", "Close"), zoom);
  dialog.addEventListener("click", (event) => {
    if (!event.composedPath().includes(zoom) && !isSecondClick(event)) dialog.close();
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * The second half of a double click lands on the dialog that the first opened.
 * @param {MouseEvent} event
 */
const isSecondClick = (event) => event.detail > 1;

/**
 * @param {string} className
 * @param {Node | string} content
 */
function button(className, content) {
  const element = document.createElement("button");
  element.type = "button";
  element.className = className;
  element.append(content);
  return element;
}
