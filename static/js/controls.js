// Small behaviours that markup asks for by a data attribute.
import { sentText } from "./as-sent.js";
import { all, on, onContent, onHtmx, one, toast } from "./dom.js";
import { succeeded } from "./requests.js";

on("click", "[data-open]", (button) => /** @type {HTMLDialogElement} */ (document.getElementById(button.dataset.open?.slice(1) ?? ""))?.showModal());
on("click", "[data-close]", (button) => button.closest("dialog")?.close());

onHtmx("finally:request", (context) => {
  if (!succeeded(context)) return;
  if (context.target instanceof HTMLDialogElement) context.target.showModal();
  const form = context.sourceElement;
  if (form instanceof HTMLFormElement && "reset" in form.dataset && !form.dataset.draft) form.reset();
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
  const text = copy ?? (copyLink ? new URL(copyLink, location.href).href : all(copyFrom, box).map(sentText).join("\n\n"));
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // Browsers offer the clipboard API only over HTTPS and on localhost.
    document.addEventListener("copy", (event) => (event.clipboardData?.setData("text/plain", text), event.preventDefault()), { once: true });
    document.execCommand("copy");
  }
  toast("Copied");
});

// Empty fields stay out of the URL.
on("formdata", "form[data-tidy]", (_, event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const name of new Set(formData.keys())) {
    const values = formData.getAll(name).filter(Boolean);
    formData.delete(name);
    for (const value of values) formData.append(name, value);
  }
});

on("change", "form[data-submit-on-change] select", (select) => select.closest("form")?.requestSubmit());

on("click", "[data-add-row]", (button) => {
  const last = all(button.dataset.addRow ?? "", button.closest("form") ?? document).at(-1);
  const row = /** @type {HTMLElement} */ (last?.cloneNode(true));
  for (const input of /** @type {HTMLInputElement[]} */ (all("input", row))) input.value = "";
  last?.after(row);
  one("input", row)?.focus();
});

const exactTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

on("pointerover", "time[datetime]", (time) => (time.title = exactTime.format(new Date(time.getAttribute("datetime") ?? ""))));

on("pointerover", "[data-href]", (mark) => {
  const title = one("[data-after-time]", mark);
  title?.prepend(`From ${exactTime.format(new Date(title.dataset.afterTime ?? ""))}\n`);
  title?.removeAttribute("data-after-time");
});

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
