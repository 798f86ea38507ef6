// @ts-check
// The page is readable without this script, which adds search, filters, copy buttons and pagination.
"use strict";

const INITIAL_ROW_LIMIT = 40;
const ROWS_PER_PAGE = 500;

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function queryAll(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** @typedef {{words: string[], kinds: string[]}} Filter */

/** One list of differences. */
class List {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = /** @type {HTMLDetailsElement} */ (element);
    this.rows = /** @type {HTMLDetailsElement[]} */ (queryAll(element, ":scope > .row"));
    /** @type {string[]} */
    this.texts = [];
    this.count = queryAll(element, ":scope > summary .badge")[0];
    this.more = queryAll(element, ":scope > .more")[0];
    this.rowLimit = INITIAL_ROW_LIMIT;
    /** @type {Filter} */
    this.filter = { words: [], kinds: [] };
    /** @type {HTMLElement | undefined} */
    this.firstHiddenRow = undefined;
    this.more.addEventListener("click", () => {
      const next = this.firstHiddenRow;
      this.rowLimit += ROWS_PER_PAGE;
      this.render();
      next?.querySelector("summary")?.focus();
    });
    // Expanding a row reveals its related rows. The toggle event does not bubble, so it is captured.
    element.addEventListener("toggle", () => this.render(), true);
  }

  /**
   * @param {number} index
   * @returns {boolean}
   */
  matches(index) {
    const { words, kinds } = this.filter;
    const row = this.rows[index];
    if (kinds.length > 0 && !kinds.includes(row.dataset.kind ?? "")) return false;
    return words.every((word) => {
      this.texts[index] ??= queryAll(row, "summary, .whole").map((part) => part.textContent).join(" ").toLowerCase();
      return this.texts[index].includes(word);
    });
  }

  /** @returns {number} The number of rows that match the filter. */
  render() {
    const isFiltered = this.filter.words.length + this.filter.kinds.length > 0;
    let [matchCount, listedCount, isGroupOpen] = [0, 0, false];
    this.firstHiddenRow = undefined;
    this.rows.forEach((row, index) => {
      const matches = this.matches(index);
      const isCollapsed = !isFiltered && row.classList.contains("related");
      if (matches) matchCount += 1;
      if (matches && !isCollapsed) listedCount += 1;
      const isShown = isCollapsed ? isGroupOpen : matches && listedCount <= this.rowLimit;
      if (!isCollapsed) isGroupOpen = isShown && row.open;
      if (matches && !isCollapsed && !isShown) this.firstHiddenRow ??= row;
      if (row.hidden === isShown) row.hidden = !isShown;
    });
    this.count.textContent = isFiltered ? `${matchCount} of ${this.rows.length}` : `${this.rows.length}`;
    this.element.classList.toggle("filtered", isFiltered);
    const hiddenCount = listedCount - this.rowLimit;
    this.more.hidden = hiddenCount <= 0;
    this.more.textContent = hiddenCount > ROWS_PER_PAGE ? `Show ${ROWS_PER_PAGE} more of ${hiddenCount}` : `Show ${hiddenCount} more`;
    return matchCount;
  }
}

/** @param {HTMLElement} filters */
function enableFilters(filters) {
  const lists = queryAll(document, ".list").map((element) => new List(element));
  const search = /** @type {HTMLInputElement} */ (queryAll(filters, "input")[0]);
  const buttons = /** @type {HTMLButtonElement[]} */ (queryAll(filters, "button"));
  /** @returns {void} */
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const kinds = buttons.filter((button) => button.ariaPressed === "true").map((button) => button.value);
    const counts = lists.map((list) => {
      Object.assign(list, { filter: { words, kinds }, rowLimit: INITIAL_ROW_LIMIT });
      return list.render();
    });
    const found = counts.reduce((sum, count) => sum + count);
    const isFiltered = words.length + kinds.length > 0;
    const first = lists[counts.findIndex(Boolean)];
    if (isFiltered && first) first.element.open = true;
    queryAll(filters, "[role=status]")[0].textContent = isFiltered ? `${found || "Nothing"} found` : "";
  };
  search.addEventListener("input", apply);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      apply();
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.select();
      search.focus();
    }
  });
  filters.hidden = false;
  apply();
}

/** @param {HTMLElement} command */
function enableCopying(command) {
  const [text, button] = queryAll(command, "pre, button");
  // The clipboard API is unavailable on pages served over plain HTTP.
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text.textContent ?? "");
    button.textContent = "Copied";
  });
}

/** @param {HTMLElement} timeline */
function enableTimeline(timeline) {
  const choices = /** @type {HTMLInputElement[]} */ (queryAll(timeline, "input"));
  const runs = queryAll(document, ".run");
  /** @returns {void} */
  const showSelectedRun = () => runs.forEach((run, index) => (run.hidden = !choices[index].checked));
  timeline.addEventListener("change", showSelectedRun);
  showSelectedRun();
}

queryAll(document, ".timeline").forEach(enableTimeline);
queryAll(document, ".filters").forEach(enableFilters);
queryAll(document, ".command").forEach(enableCopying);
