// Each module listens on the document, so it also serves what htmx swaps in later.
// This one comes first, since it stops a second click from reaching the others.
import "./pointer.js";

import "./as-sent.js";
import "./autosave.js";
import "./controls.js";
import "./drafts.js";
import "./enlarge.js";
import "./filters.js";
import "./find.js";
import "./focus.js";
import "./formulas.js";
import "./highlights.js";
import "./import.js";
import "./keys.js";
import "./leaving.js";
import "./long-text.js";
import "./once.js";
import "./notes.js";
import "./ordering.js";
import "./questions.js";
import "./requests.js";
import "./review.js";
import "./rows.js";
import "./scores.js";
import "./selection.js";
import "./sent-notes.js";
import "./session.js";
import "./sorting.js";
import "./tagging.js";
import "./times.js";
