// Each module listens on the document, so it also serves what htmx swaps in later.
import "./controls.js";
import "./drafts.js";
import "./find.js";
import "./keys.js";
import "./questions.js";
import "./requests.js";
import "./review.js";
import "./rows.js";
import "./scores.js";
import "./selection.js";
