// The span tree. Only the rows in view are in the document, so its size doesn't matter.
import { create, icon } from "./dom.js";

/**
 * @typedef {[id: string, depth: number, name: string, kind: string, failed: number, offset: number, duration: number,
 *   measures: string, scores: number, note: string, previousCall: string]} Row
 */

const ROW_HEIGHT = 30;
const SPARE_ROWS = 100; // drawn above and below the view
const DEEPEST_INDENT = 10;

export class Tree {
  /** @type {Set<number>} */ folded = new Set();
  /** @type {Set<string>} */ found = new Set();
  /** The rows that no fold hides. @type {number[]} */ shown = [];
  drawnFrom = -1;

  /**
   * @param {HTMLElement} element
   * @param {Row[]} rows the first stands for the whole trace
   * @param {(id: string) => string} urlOf
   * @param {(row: Row, byKey: boolean) => void} onSelect
   */
  constructor(element, rows, urlOf, onSelect) {
    this.element = element;
    this.rows = rows;
    this.urlOf = urlOf;
    this.onSelect = onSelect;
    /** @type {Record<string, string>} */
    this.icons = JSON.parse(element.dataset.kindIcons ?? "{}");
    this.total = rows.reduce((end, row) => Math.max(end, row[5] + row[6]), 1);
    this.selected = this.indexOf(element.dataset.selected ?? "");
    this.canvas = element.appendChild(create("div", "tree-canvas"));
    this.layOut();
    this.scrollTo(this.selected);
    element.addEventListener("scroll", () => this.draw(false), { passive: true });
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {string} id */
  indexOf(id) {
    return Math.max(this.rows.findIndex((row) => row[0] === id), 0);
  }

  /** @param {number} index */
  hasChildren(index) {
    return this.rows[index + 1]?.[1] > this.rows[index][1];
  }

  layOut() {
    this.shown = [];
    for (let index = 0, hiddenBelow = Infinity; index < this.rows.length; index++) {
      if (this.rows[index][1] > hiddenBelow) continue;
      hiddenBelow = this.folded.has(index) ? this.rows[index][1] : Infinity;
      this.shown.push(index);
    }
    this.canvas.style.height = `${this.shown.length * ROW_HEIGHT}px`;
  }

  /** @param {boolean} always even if the same rows are in view */
  draw(always = true) {
    const top = Math.floor(this.element.scrollTop / ROW_HEIGHT / (SPARE_ROWS / 2)) * (SPARE_ROWS / 2);
    const from = Math.max(top - SPARE_ROWS / 2, 0);
    if (!always && from === this.drawnFrom) return;
    this.drawnFrom = from;
    const inView = this.shown.slice(from, top + SPARE_ROWS + Math.ceil(innerHeight / ROW_HEIGHT));
    this.canvas.style.paddingTop = `${from * ROW_HEIGHT}px`;
    this.canvas.replaceChildren(...inView.map((index) => this.rowElement(index)));
    this.markSelected();
  }

  /** Draws one row again, if it is in view. @param {number} index */
  redraw(index) {
    this.canvas.querySelector(`#span-row-${index}`)?.replaceWith(this.rowElement(index));
    this.markSelected();
  }

  markSelected() {
    this.element.removeAttribute("aria-activedescendant");
    for (const row of this.canvas.children) {
      const selected = row.id === `span-row-${this.selected}`;
      row.ariaSelected = String(selected);
      if (selected) this.element.setAttribute("aria-activedescendant", row.id);
    }
  }

  /** @param {number} index */
  rowElement(index) {
    const [id, depth, name, kind, failed, offset, duration, measures, scores, note] = this.rows[index];
    /** @param {string} className @param {string} symbol @param {string} meaning */
    const mark = (className, symbol, meaning) => {
      const element = create("span", className, icon(symbol), create("span", "visually-hidden", meaning));
      element.title = meaning;
      return element;
    };
    const twisty = create("span", "twisty");
    const row = create("a", this.found.has(id) ? "tree-row found" : "tree-row", twisty);
    row.append(mark(`kind kind-${kind}`, this.icons[kind], kind), create("bdi", "clip", name));
    if (note) row.append(create("span", "badge", note));
    if (failed) row.append(mark("error-mark", "triangle-alert", "error"));
    if (scores) row.append(mark("scored", "star", "scored"));
    if (this.found.has(id)) row.append(mark("muted", "search", "found"));
    row.append(create("span", "measures", measures));
    if (id) {
      const bar = create("span", `waterfall kind-${kind}`);
      bar.style.left = `min(${(100 * offset) / this.total}%, 100% - 2px)`;
      bar.style.width = `${(100 * duration) / this.total}%`;
      row.append(create("span", "lane", bar));
    }
    if (this.hasChildren(index)) {
      twisty.append(icon("chevron-down"));
      row.ariaExpanded = String(!this.folded.has(index));
    }
    Object.assign(row, {
      id: `span-row-${index}`,
      href: this.urlOf(id),
      role: "treeitem",
      ariaLevel: depth + 1,
      tabIndex: -1,
      title: name,
    });
    row.dataset.index = String(index);
    row.style.setProperty("--depth", String(Math.min(depth, DEEPEST_INDENT)));
    return row;
  }

  /** @param {number} index */
  parentOf(index) {
    if (this.rows[index][1] === 0) return -1;
    let parent = index - 1;
    while (this.rows[parent][1] >= this.rows[index][1]) parent--;
    return parent;
  }

  /** Brings a row into view, unfolding what hides it. @param {number} index */
  scrollTo(index) {
    if (!this.shown.includes(index)) {
      for (let at = this.parentOf(index); at >= 0; at = this.parentOf(at)) this.folded.delete(at);
      this.layOut();
      this.drawnFrom = -1;
    }
    const top = this.shown.indexOf(index) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(Math.max(scrollTop, top + 2 * ROW_HEIGHT - clientHeight), top);
    this.draw(false);
    this.markSelected();
  }

  /** Highlights a row. @param {number} index */
  show(index) {
    this.selected = index;
    this.scrollTo(index);
  }

  /** @param {number | undefined} index @param {boolean} byKey */
  select(index, byKey = true) {
    if (index === undefined || index < 0 || index === this.selected) return;
    this.show(index);
    this.onSelect(this.rows[index], byKey);
  }

  /** @param {number} step */
  move(step) {
    this.select(this.shown[this.shown.findLastIndex((index) => index <= this.selected) + step]);
  }

  /** Selects the next row that passes a test, going round. @param {(row: Row) => unknown} test @param {number} step */
  next(test, step = 1) {
    const { length } = this.rows;
    for (let n = 1; n <= length; n++) {
      const index = (this.selected + step * n + length) % length;
      if (test(this.rows[index])) return this.select(index);
    }
  }

  toggle(index = this.selected) {
    if (!this.hasChildren(index)) return;
    if (!this.folded.delete(index)) this.folded.add(index);
    this.layOut();
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const isOpen = this.hasChildren(this.selected) && !this.folded.has(this.selected);
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      ArrowLeft: () => (isOpen ? this.toggle() : this.select(this.parentOf(this.selected))),
      ArrowRight: () => (isOpen ? this.move(1) : this.toggle()),
      Home: () => this.select(0),
      End: () => this.select(this.shown.at(-1)),
    };
    if (!actions[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  }
}
