// Nothing moves under a pressed pointer, and a double click counts once.
import { on, onHtmx } from "./dom.js";

/** In case the end of a press is never reported. */
const LONGEST_PRESS_MS = 10_000;

let press = Promise.resolve();
let release = () => {};

/** Resolves once no pointer is down, and its click has been handled. Wait for it before changing the layout. */
export const released = () => press;

addEventListener("pointerdown", ({ target }) => {
  release();
  if (target instanceof HTMLSelectElement) return; // its menu takes the rest of the press
  press = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_PRESS_MS);
  });
}, true);

for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
  addEventListener(type, () => setTimeout(release), true); // the click comes just after
}

// htmx swaps as soon as it has a reply, so the reply is what waits.
onHtmx("config:request", (context) => {
  context.fetch = async (url, request) => {
    const response = await fetch(url, request);
    await response.clone().arrayBuffer();
    await released();
    return response;
  };
});

// The focus stays where the first click sent it.
on("mousedown", "button", (_, event) => {
  if (event instanceof MouseEvent && event.detail > 1) event.preventDefault();
});

// The second click would do the thing again, or land on whatever the first one put in its place.
// A button that is meant to be clicked in quick succession says so with data-repeats.
on("click", "button, summary, label, input[type=radio], input[type=checkbox]", (control, event) => {
  const isSecond = event instanceof MouseEvent && event.detail > 1;
  if (!isSecond || "repeats" in control.dataset) return;
  event.preventDefault();
  event.stopImmediatePropagation();
});
