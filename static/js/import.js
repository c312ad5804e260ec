// Importing a file. The browser keeps it: its start is sent for each preview, and the whole of it once.
import { address } from "./address.js";
import { all, on, one, toast } from "./dom.js";
import { choices, recall, remember } from "./import-columns.js";
import { released } from "./pointer.js";
import { clearProblem, showProblem } from "./problems.js";
import { parse, upload } from "./upload.js";

/** How much of a file's start is sent. The larger sizes are for a file whose first record is longer. */
const HEAD_SIZES = [512 << 10, 4 << 20, 16 << 20];
const TYPING_PAUSE_MS = 250;

/** The file on screen, and how much of it shows its first rows. @type {{file: File, headSize: number} | undefined} */
let chosen;
/** @type {AbortController | undefined} */
let importing;
let choosing = new AbortController();
let previewing = new AbortController();
let typingTimer = 0;

/** @param {string} selector of something that the import's screen always has */
const part = (selector) => /** @type {HTMLElement} */ (one(selector));

/** @param {File} file @param {number} headSize @param {string[][]} fields @param {AbortSignal} signal */
function look(file, headSize, fields, signal) {
  const head = new File([file.slice(0, headSize)], file.name);
  const isCut = file.size > headSize ? [["is_cut", "true"]] : [];
  return upload(address("/import/preview"), [...fields, ...isCut], head, { signal });
}

// Choosing a file

on("click", "[data-choose-file]", (button) => {
  one("[data-import-file]", button.parentElement ?? document)?.click();
});

on("change", "[data-import-file]", (/** @type {HTMLInputElement} */ input) => {
  const [file] = input.files ?? [];
  input.value = ""; // or choosing the same file again, once it is put right, would do nothing
  if (file) choose(file);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const files = /** @type {DragEvent} */ (event).dataTransfer;
    const chooser = one("[data-import-chooser]");
    if (!chooser || !files?.types.includes("Files")) return;
    event.preventDefault(); // the browser would open the file
    chooser.classList.toggle("dropping", type === "dragover" && !importing);
    if (type !== "drop" || files.files.length === 0) return;
    if (importing) return toast("Wait for this import to finish, or stop it.");
    if (files.files.length > 1) toast(`Files are imported one at a time. This is ${files.files[0].name}.`);
    choose(files.files[0]);
  });
}

/** @param {File} file */
async function choose(file) {
  choosing.abort();
  choosing = new AbortController();
  const { signal } = choosing;
  const chooser = part("[data-import-chooser]");
  clearProblem(chooser);
  chooser.ariaBusy = "true";
  for (const headSize of HEAD_SIZES) {
    const { html, failure } = await look(file, headSize, recall(file), signal);
    await released();
    if (signal.aborted) return;
    if (html && one("[data-wants-more]", html) && headSize !== HEAD_SIZES.at(-1)) continue;
    chooser.ariaBusy = null;
    if (failure) return showProblem(chooser, failure, { "Try again": () => choose(file) });
    previewing.abort();
    chosen = { file, headSize };
    return showWorkspace(html, file);
  }
}

/** @param {DocumentFragment} workspace @param {File} file */
function showWorkspace(workspace, file) {
  const isElsewhere = location.pathname !== address("/import");
  if (isElsewhere) history.pushState(null, "", address("/import"));
  else history.replaceState(null, "");
  document.title = "Import · Divergent";
  fillPage(workspace);
  part("[data-file-size]").textContent = byteSize(file.size);
  showControls();
  part("#import h1").focus();
}

/** @param {DocumentFragment} content */
function fillPage(content) {
  const main = part("main");
  main.className = "document wide";
  main.replaceChildren(content);
  htmx.process(main);
}

/** @param {number} bytes */
function byteSize(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

// Adjusting the columns

on("submit", "#import-form", (_, event) => event.preventDefault()); // Enter in a name doesn't import

on("input", "#import-columns", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(refreshPreview, TYPING_PAUSE_MS);
  part("#import-preview").ariaBusy = "true";
  showControls();
});

// The columns' own names depend on these, so the file is read afresh.
on("change", "#import-columns :is([name=encoding], [name=first_row])", async (/** @type {HTMLSelectElement} */ menu) => {
  if (!chosen) return;
  remember(chosen.file, choices());
  await choose(chosen.file);
  one(`#import-columns [name=${menu.name}]`)?.focus();
});

async function refreshPreview() {
  if (!chosen) return;
  previewing.abort();
  previewing = new AbortController();
  const { signal } = previewing;
  const fields = choices();
  remember(chosen.file, fields);
  const { html, failure } = await look(chosen.file, chosen.headSize, fields, signal);
  await released();
  if (signal.aborted) return;
  if (failure) return showProblem(part("#import-form"), failure, { "Try again": refreshPreview });
  clearProblem(part("#import-form"));
  part("#import-preview").replaceWith(one("#import-preview", html) ?? "");
  showControls();
}

/** Offers what can be done now. A preview that is out of date doesn't say that the file can't be imported. */
function showControls() {
  const isImporting = Boolean(importing);
  const start = part("[data-start-import]");
  start.toggleAttribute("disabled", !one("#import-preview:is([data-can-import], [aria-busy])"));
  start.hidden = isImporting;
  part("[data-stop-import]").hidden = !isImporting;
  part("#import-progress").hidden = !isImporting;
  for (const control of all("#import-columns, [data-choose-file]")) control.toggleAttribute("disabled", isImporting);
}

// Importing

on("click", "[data-start-import]", startImport);
on("click", "[data-stop-import]", () => importing?.abort());

const GO_ON = "What was read is stored. Importing again adds the rest, and nothing twice";

async function startImport() {
  if (importing || !chosen) return;
  const { file } = chosen;
  const fields = choices();
  const form = part("#import-form");
  remember(file, fields);
  clearTimeout(typingTimer);
  choosing.abort();
  previewing.abort();
  importing = new AbortController();
  const { signal } = importing;
  clearProblem(form);
  part("#import-outcome").replaceChildren();
  showControls();
  showProgress(0, file);
  part("#import-progress").focus({ preventScroll: true });

  const onProgress = (/** @type {number} */ share) => showProgress(share, file);
  const { html, failure } = await upload(address("/import"), fields, file, { signal, onProgress });
  await released();
  importing = undefined;
  showControls();
  if (html) return showOutcome(html);
  const cause = signal.aborted ? "the import was stopped" : failure.message;
  const canGoOn = signal.aborted || failure.code === "unavailable";
  showProblem(form, { message: canGoOn ? `${cause}. ${GO_ON}` : cause });
  part("[data-start-import]").focus({ preventScroll: true });
}

/**
 * The server stores a file as it arrives, so how much has been sent is how far the import has got.
 * @param {number} share
 * @param {File} file
 */
function showProgress(share, file) {
  const bar = /** @type {HTMLProgressElement} */ (one("#import-progress progress"));
  bar.value = share;
  const sent = `Importing: ${byteSize(share * file.size)} of ${byteSize(file.size)}`;
  part("#import-progress small").textContent = share < 1 ? sent : "Storing the last rows…";
}

/** @param {DocumentFragment} html */
function showOutcome(html) {
  const outcome = part("#import-outcome");
  outcome.replaceChildren(html);
  htmx.process(outcome);
  part("#import-outcome h2").focus();
  if (!one("[data-imported]", outcome)) return; // the columns stay, to be put right
  part("#import-form").remove();
  history.replaceState({ imported: part("#import").outerHTML }, "");
}

// Leaving, and coming Back

addEventListener("beforeunload", (event) => {
  if (importing) event.preventDefault();
});

addEventListener("popstate", () => {
  const isOutOfPlace = Boolean(one("#import")) && location.pathname !== address("/import");
  const isMissing = !one("#import, [data-import-page]") && location.pathname === address("/import");
  if (isOutOfPlace || isMissing) location.reload();
});

if (one("[data-import-page]") && history.state?.imported) fillPage(parse(history.state.imported));
