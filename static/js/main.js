// Each module listens on the document, so it also serves what htmx swaps in later.
import "./as-sent.js";
import "./controls.js";
import "./drafts.js";
import "./enlarge.js";
import "./filters.js";
import "./find.js";
import "./formulas.js";
import "./keys.js";
import "./long-text.js";
import "./questions.js";
import "./requests.js";
import "./review.js";
import "./rows.js";
import "./scores.js";
import "./selection.js";
import "./times.js";
