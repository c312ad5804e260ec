// Times are typed and shown in the viewer's zone. The server learns it from a cookie.
import { on, one } from "./dom.js";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

const zoneCookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
const serverKnowsZone = () => document.cookie.split("; ").includes(zoneCookie);

const wasServedForAnotherZone = !serverKnowsZone();
document.cookie = `${zoneCookie}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
if (wasServedForAnotherZone && serverKnowsZone() && one("[data-zoned]")) location.reload();

// Swedish writes 2027-01-31 14:30:05, which is what Since and Until take.
/** @param {string} moment */
const exactTime = (moment) => new Date(moment).toLocaleString("sv", { dateStyle: "short", timeStyle: "medium" });

on("pointerover", "time[datetime]", (time) => {
  time.title = exactTime(time.getAttribute("datetime") ?? "");
});

on("pointerover", "[data-href]", (mark) => {
  const title = one("[data-after-time]", mark);
  title?.prepend(`From ${exactTime(title.dataset.afterTime ?? "")}\n`);
  title?.removeAttribute("data-after-time");
});
