// Moves the ticked rows of a list up and down. The form's field "order" has the result, so that a draft keeps it.
import { all, on, one } from "./dom.js";

/** @param {Element} form */
const orderField = (form) => /** @type {HTMLInputElement} */ (one("[name=order]", form));

/** Each list's rows as they were served. @type {WeakMap<Element, HTMLElement[]>} */
const served = new WeakMap();

/** Puts the rows in the order of the field. @param {HTMLElement} form */
function arrange(form) {
  const list = /** @type {HTMLElement} */ (one(".ordered", form));
  const rows = served.get(list) ?? all(":scope > [data-name]", list);
  served.set(list, rows);
  const order = orderField(form).value.split(" ");
  const placeOf = (/** @type {HTMLElement} */ row) => {
    const place = order.indexOf(row.dataset.name ?? "");
    return place < 0 ? order.length : place;
  };
  list.prepend(...rows.toSorted((a, b) => placeOf(a) - placeOf(b)));
}

on("click", ".ordered [data-move]", (button) => {
  const form = /** @type {HTMLElement} */ (button.closest("form"));
  const ticked = all(".ordered > :has(> .check :checked)", form).map((row) => row.dataset.name ?? "");
  const from = ticked.indexOf(button.closest("[data-name]")?.getAttribute("data-name") ?? "");
  const to = from + Number(button.dataset.move);
  if (from < 0 || !ticked[to]) return;
  orderField(form).value = ticked.with(from, ticked[to]).with(to, ticked[from]).join(" ");
  orderField(form).dispatchEvent(new Event("input", { bubbles: true }));
  arrange(form);
  button.focus(); // which moving it took away
});

on("restored", "form:has(.ordered)", arrange);
