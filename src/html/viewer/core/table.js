// A table that sorts by itself, and whose rows can be chosen.

const MOST_ROWS = 200;

/**
 * The choice is a column's title, after a minus sign for the reverse of its usual order.
 * @template Row
 * @param {Table<Row>} table
 */
function sortedRows({ id, rows, columns }) {
  const sort = state.get(`sort-${id}`);
  const column = columns.find(({ title }) => sort === title || sort === `-${title}`);
  if (!column) return rows;
  const sign = sort === column.title ? 1 : -1;
  const alphabet = new Intl.Collator("en");
  return [...rows].sort((a, b) => {
    const [first, second] = [column.value(a), column.value(b)];
    return sign * (column.show ? Number(second ?? 0) - Number(first ?? 0) : alphabet.compare(String(first), String(second)));
  });
}

/** Names go from A to Z, and figures from the largest. Then the reverse; then as they came.
 * @template Row
 * @param {string} id @param {Column<Row>} column */
function headerOf(id, { title, show, term }) {
  const sort = state.get(`sort-${id}`);
  const next = sort === title ? `-${title}` : sort === `-${title}` ? "" : title;
  const header = element("th", show ? "" : "name",
    button(title, () => state.set({ [`sort-${id}`]: next }), `sort ${id} ${title}`), explanation(term ?? title));
  if (next !== title) header.ariaSort = (sort === title) === Boolean(show) ? "descending" : "ascending";
  return header;
}

/** @param {Choice} choice */
function chooser(choice, label = choice.name) {
  const made = button(label, () => state.toggle(choice), `${choice.kind} ${choice.name}`);
  made.className = "choice";
  made.ariaPressed = String(state.get(choice.kind) === choice.name);
  return made;
}

/**
 * @template Row
 * @param {Row} row @param {Column<Row>} column
 */
function cellOf(row, column) {
  const value = column.value(row);
  const choice = column.choice?.(row);
  if (!column.show) return element("td", "name", choice ? chooser(choice, String(value)) : String(value ?? ""));
  const cell = element("td", "", typeof value === "number" ? (column.mark?.(row) ?? "") + column.show(value) : "");
  cell.dataset.value = String(value);
  return cell;
}

/**
 * @template Row
 * @param {Table<Row>} table
 */
function tableOf(table) {
  const { id, rows, columns, isLit } = table;
  const made = element("table", "",
    element("thead", "", element("tr", "", ...columns.map((column) => headerOf(id, column)))),
    element("tbody", "", ...sortedRows(table).slice(0, MOST_ROWS).map((row) =>
      element("tr", isLit?.(row) ? "lit" : "", ...columns.map((column) => cellOf(row, column))))));
  made.dataset.id = id;
  if (rows.length > MOST_ROWS || !rows.length) {
    made.createCaption().textContent = rows.length
      ? `${MOST_ROWS} of ${showCount(rows.length)}; search or sort for the rest` : table.empty ?? "Nothing matches.";
  }
  return made;
}

/** A column of figures.
 * @template Row
 * @param {string} title @param {(row: Row) => number | undefined} value @returns {Column<Row>} */
function figures(title, value, show = showBytes) {
  return { title, value, show };
}

/** @template Row
 * @param {Kind} kind @param {(row: Row) => string} value @returns {Column<Row>} */
function names(kind, value, title = String(kind)) {
  return { title, value, choice: (row) => ({ kind, name: value(row) }) };
}

/** @param {Element} list */
function stopsIn(list) {
  return [...list.querySelectorAll("button")].filter((each) => !each.matches("th button"));
}

/** Tab stops once in each long list, and the arrows move within it. */
function moveWithArrows() {
  addEventListener("keydown", (event) => {
    const { activeElement } = document;
    const list = activeElement?.closest(".scroller");
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!list || !step || !(activeElement instanceof HTMLButtonElement)) return;
    const stops = stopsIn(list);
    event.preventDefault();
    stops[stops.indexOf(activeElement) + step]?.focus();
  });
}

/** @param {HTMLElement} section */
function leaveOneStopIn(section) {
  for (const list of section.querySelectorAll(".scroller")) {
    const stops = stopsIn(list);
    const kept = stops.find(({ ariaPressed }) => ariaPressed === "true") ?? stops[0];
    for (const stop of stops) stop.tabIndex = stop === kept ? 0 : -1;
  }
}
