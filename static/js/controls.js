// Small behaviours that markup asks for by a data attribute.
import { sentText } from "./as-sent.js";
import { all, on, onContent, onHtmx, one, toast } from "./dom.js";
import { succeeded } from "./requests.js";

on("click", "[data-open]", (button) => {
  const dialog = document.getElementById(button.dataset.open?.slice(1) ?? "");
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
});
on("click", "[data-close]", (button) => button.closest("dialog")?.close());

onHtmx("finally:request", (context) => {
  if (!succeeded(context)) return;
  if (context.target instanceof HTMLDialogElement) context.target.showModal();
});

// A menu closes on a click outside it.
on("click", "body", (_, event) => {
  for (const menu of all("details.menu[open]")) {
    if (!menu.contains(/** @type {Node} */ (event.target))) menu.removeAttribute("open");
  }
});

on("click", "[data-href]", (element) => location.assign(element.dataset.href ?? ""));

on("click", "[data-copy], [data-copy-from], [data-copy-link]", async (button) => {
  const { copy, copyFrom = "", copyLink } = button.dataset;
  const box = button.closest(".code, .secret, .message") ?? button;
  const link = copyLink && new URL(copyLink, location.href).href;
  await copyText(copy ?? link ?? all(copyFrom, box).map(sentText).join("\n\n"));
  toast("Copied");
});

/** @param {string} text */
async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers offer the clipboard API only over HTTPS and on localhost.
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

on("click", "[data-add-row]", (button) => {
  const last = all(button.dataset.addRow ?? "", button.closest("form") ?? document).at(-1);
  const row = /** @type {HTMLElement} */ (last?.cloneNode(true));
  for (const input of /** @type {HTMLInputElement[]} */ (all("input", row))) input.value = "";
  last?.after(row);
  one("input", row)?.focus();
});

// The share of items that get several reviews means nothing while they all get one.
for (const type of ["input", "restored"]) {
  on(type, "#queue-form", (form) => {
    const reviews = /** @type {HTMLInputElement} */ (one("[name=reviews_per_item]", form));
    one("#workload", form)?.classList.toggle("one-review", Number(reviews.value) <= 1);
  });
}

/** The sections that the reviewer opened or closed, which stay so from span to span. @type {Map<string, boolean>} */
const sections = new Map();

on("click", "details[data-section] > summary", (summary) => {
  const fold = /** @type {HTMLDetailsElement} */ (summary.parentElement);
  sections.set(fold.dataset.section ?? "", !fold.open);
});

onContent(() => {
  for (const fold of /** @type {HTMLDetailsElement[]} */ (all("details[data-section]:not([data-set])"))) {
    fold.dataset.set = "";
    fold.open = sections.get(fold.dataset.section ?? "") ?? fold.open;
  }
});

// What is swapped in far from the button that asked for it, such as a new secret.
onContent(() => {
  const arrived = one("[data-takes-focus]");
  arrived?.removeAttribute("data-takes-focus");
  arrived?.focus({ preventScroll: true });
  arrived?.scrollIntoView({ block: "center" });
});
