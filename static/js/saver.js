// Saves one form as it changes. Requests go one at a time, and say what the page was showing, so that the server
// changes only what the person changed. Its reply says what it now has, and the form follows that.
import { all, create, icon, one } from "./dom.js";
import { discardDraft, removeDraftNote, updateDraft } from "./drafts.js";
import {
  appendFields, changedNames, differences, only, setStoredFields, showFields, shownFields, storedFields,
  withAlternatives, without,
} from "./fields.js";
import { keepFocus } from "./focus.js";
import { released } from "./pointer.js";
import { clearProblem, failureIn, showProblem } from "./problems.js";
import { KEEPALIVE_BYTES, endWrite, startWrite } from "./requests.js";

const TIMEOUT_MS = 30_000;

/** @typedef {import("./fields.js").Fields} Fields */
/** @typedef {import("./problems.js").Failure} Failure */
/**
 * @typedef {object} Reply handlers.saveReply, or only the failure if the server gave none
 * @property {Fields} [stored]
 * @property {string} [word] such as Saved or Deleted
 * @property {string} [html] for the form's data-outcome
 * @property {Failure} [failure]
 */

/** @param {string} url @param {URLSearchParams} body @returns {Promise<Reply>} */
async function post(url, body) {
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "HX-Request": "true", "HX-Current-URL": location.href },
      keepalive: String(body).length < KEEPALIVE_BYTES,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const signIn = response.headers.get("HX-Redirect");
    if (signIn) document.dispatchEvent(new CustomEvent("redirect", { detail: signIn }));
    return response.ok ? await response.json() : { failure: failureIn(await response.text()) };
  } catch {
    return { failure: failureIn(undefined) };
  }
}

export class Saver {
  /** The names that the person has set since the last request. @type {Set<string>} */ touched = new Set();
  /** What would take the last change back. @type {{names: string[], fields: Fields} | undefined} */ undoing;
  /** Why the last request didn't store everything. @type {Failure | undefined} */ failure;
  isDeleting = false;
  isUndoing = false;
  isSaving = false;
  isDue = false;
  word = "";

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
  }

  get hasChanges() {
    return this.isDeleting || changedNames(this.form).length > 0;
  }

  /** Notes that the person set a field, even to what it showed. @param {string} name */
  touch(name) {
    this.touched.add(name);
    this.isDeleting = false;
    this.isUndoing = false;
    this.draw();
  }

  /** Saves a finished edit, unless the person has yet to choose between it and newer work. */
  commit() {
    if (this.failure?.code !== "conflict") this.save();
  }

  /** Enter commits its field, and then submits. A second save would take along whatever is typed on meanwhile. */
  submit() {
    if (!this.isSaving || this.touched.size > 0) this.save();
  }

  /** The fields keep their values until the server has deleted them. */
  delete() {
    this.isDeleting = true;
    this.isUndoing = false;
    this.save();
  }

  undo() {
    if (this.failure || this.hasChanges) return this.discard();
    if (!this.undoing) return;
    showFields(this.form, this.undoing.fields, this.undoing.names);
    updateDraft(this.form);
    this.undoing = undefined;
    this.isUndoing = true;
    this.save();
  }

  discard() {
    // A request that got no reply may have been stored all the same, so the server is asked what it has.
    const isInDoubt = this.failure?.code === "unavailable";
    this.isDeleting = false;
    this.failure = undefined;
    this.word = "";
    this.touched.clear();
    discardDraft(this.form);
    clearProblem(this.form);
    this.draw();
    if (isInDoubt) this.refresh();
  }

  async refresh() {
    const stored = storedFields(this.form);
    const reply = await post(this.form.action, this.body(stored, stored, []));
    await released();
    if (stored === storedFields(this.form)) this.follow(reply);
  }

  async save() {
    this.isDue = true;
    if (this.isSaving) return;
    this.isSaving = true;
    startWrite(this);
    this.draw();
    while (this.isDue) {
      this.isDue = false;
      await this.send();
      updateDraft(this.form);
      if (this.failure?.code === "conflict") break;
    }
    this.isSaving = false;
    removeDraftNote(this.form);
    if (this.failure) showProblem(this.form, this.failure, this.waysOut(this.failure));
    else clearProblem(this.form);
    this.draw();
    endWrite(this);
  }

  /** @param {Fields} was @param {Fields} now @param {string[]} touched */
  body(was, now, touched) {
    const body = new URLSearchParams();
    for (const input of /** @type {HTMLInputElement[]} */ (all("input[type=hidden]", this.form))) {
      body.append(input.name, input.value);
    }
    appendFields(body, { ...now, touched });
    appendFields(body, was, "was.");
    return body;
  }

  async send() {
    const { form, isDeleting, isUndoing } = this;
    const was = storedFields(form);
    const shown = shownFields(form);
    const sent = isDeleting ? {} : shown;
    const changed = differences(form, was, sent);
    const touched = isDeleting ? [] : withAlternatives(form, [...this.touched]);
    this.touched.clear();

    const reply = await post(form.action, this.body(was, sent, touched));
    await released();
    this.failure = reply.failure;
    if (!reply.stored) return;

    const editedSince = withAlternatives(form, [...this.touched]);
    if (reply.failure) {
      const refused = isDeleting ? [] : [...changed, ...touched];
      return this.adopt(reply, reply.stored, [...refused, ...editedSince]);
    }
    // An edit made meanwhile started from what was sent. If the server has something newer, the next save finds out.
    this.adopt(reply, { ...without(reply.stored, editedSince), ...only(sent, editedSince) }, editedSince);
    this.word = reply.word ?? "";
    if (isDeleting) this.isDeleting = false;
    if (changed.length > 0 && !isUndoing) this.undoing = { names: changed, fields: isDeleting ? shown : was };
    form.dispatchEvent(new CustomEvent("saved", { bubbles: true, detail: reply }));
  }

  /**
   * Shows what the server has, apart from the fields being edited.
   * @param {Reply} reply
   * @param {Fields} stored
   * @param {string[]} edited
   */
  adopt(reply, stored, edited) {
    const outdated = differences(this.form, shownFields(this.form), stored).filter((name) => !edited.includes(name));
    showFields(this.form, stored, outdated);
    setStoredFields(this.form, stored);
    const outcome = one("[data-outcome]", this.form);
    if (outcome) outcome.innerHTML = reply.html ?? "";
  }

  /**
   * Catches up with a save that was made elsewhere. A form that is being edited finds out when it saves.
   * @param {Reply} reply
   */
  follow(reply) {
    if (!reply.stored || this.isSaving || this.hasChanges) return;
    if (differences(this.form, storedFields(this.form), reply.stored).length === 0) return;
    this.adopt(reply, reply.stored, []);
    this.word = "";
    this.undoing = undefined;
    this.draw();
  }

  /** @param {Failure} failure @returns {import("./problems.js").Actions} */
  waysOut(failure) {
    const again = () => this.save();
    const giveUp = { [this.isDeleting ? "Keep it" : "Discard"]: () => this.discard() };
    if (failure.code === "conflict") return { [this.isDeleting ? "Delete anyway" : "Save mine"]: again, ...giveUp };
    if (failure.code === "invalid_request") return giveUp;
    return { Retry: again, ...giveUp };
  }

  status() {
    if (this.isSaving) return this.isDeleting ? "Deleting…" : "Saving…";
    if (this.failure) return create("b", "error-mark", this.isDeleting ? "Not deleted" : "Not saved");
    if (this.hasChanges) return "Unsaved";
    return this.word && create("span", "saved", icon("check"), this.word);
  }

  draw() {
    one(".state", this.form)?.replaceChildren(this.status());
    this.form.classList.toggle("stored", Object.keys(storedFields(this.form)).length > 0);
    this.form.classList.toggle("undoable", Boolean(this.undoing && !this.failure));
    this.form.dispatchEvent(new Event("drawn", { bubbles: true }));
    keepFocus();
  }
}
