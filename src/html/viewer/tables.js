// The tables of types and holders, and the details of the one that is chosen.

const MOST_ROWS = 200;

/** @type {Column<Usage>[]} */
const USAGE_COLUMNS = [
  { title: "live", value: (row) => row.live, show: showCount },
  { title: "live size", value: (row) => row.live_bytes, show: showBytes },
  { title: "pinned", value: (row) => row.pinned_bytes, show: showBytes },
];
/** @type {Column<Usage>} */
const RECLAIMABLE = { title: "reclaimable", value: (row) => row.reclaimable_bytes, show: showBytes };

/**
 * The choice `sort` is a column's title, after a minus sign for ascending.
 * @template Row
 * @param {Row[]} rows @param {Column<Row>[]} columns
 */
function sorted(rows, columns) {
  const sort = choices.get("sort");
  const column = columns.find(({ title }) => sort === title || sort === `-${title}`);
  if (!column) return rows;
  const sign = sort === column.title ? -1 : 1;
  return [...rows].sort((a, b) => {
    const [first, second] = [column.value(a) ?? 0, column.value(b) ?? 0];
    return sign * (first < second ? -1 : Number(first > second));
  });
}

/** @param {string} title */
function headerOf(title) {
  const sort = choices.get("sort");
  const header = element("th", "", button(title, () => choices.set({ sort: sort === title ? `-${title}` : title })));
  if (sort === title || sort === `-${title}`) header.ariaSort = sort === title ? "descending" : "ascending";
  return header;
}

/**
 * With a `kind`, the first column's names can be chosen.
 * @template Row
 * @param {Row[]} rows @param {Column<Row>[]} columns @param {"type" | "holder"} [kind]
 */
function tableOf(rows, columns, kind) {
  const lines = sorted(rows, columns).slice(0, MOST_ROWS).map((row) => {
    const name = String(columns[0].value(row));
    const cells = columns.slice(1).map((column) => {
      const value = column.value(row);
      const cell = element("td", "", typeof value === "number" && column.show ? column.show(value) : "");
      cell.dataset.value = String(value);
      return cell;
    });
    return element("tr", kind && choices.get(kind) === name ? "chosen" : "",
      element("td", "", kind ? button(name, () => choices.select(kind, name)) : name), ...cells);
  });
  const table = element("table", "",
    element("thead", "", element("tr", "", ...columns.map(({ title }) => headerOf(title)))),
    element("tbody", "", ...lines));
  if (rows.length > MOST_ROWS || !rows.length) {
    table.createCaption().textContent = rows.length
      ? `${MOST_ROWS} of ${showCount(rows.length)}; search or sort for the rest` : "Nothing matches.";
  }
  return table;
}

/** @param {HeapReport} report @returns {Column<HolderUsage>[]} */
function holderColumns(report) {
  return [{ title: "holder", value: (row) => row.path }, ...USAGE_COLUMNS, ...(allMove(report) ? [] : [RECLAIMABLE])];
}

/** @type {Column<Usage & {name: string}>[]} */
const SHARE_COLUMNS = [{ title: "type", value: (row) => row.name }, ...USAGE_COLUMNS];

/** @param {HTMLElement} panel @param {HeapReport} report */
function showTables(panel, report) {
  const wanted = choices.get("search").toLowerCase();
  const matches = (/** @type {string} */ name) => name.toLowerCase().includes(wanted);
  /** @type {Column<TypeUsage>[]} */
  const more = allMove(report)
    ? [{ title: "garbage", value: (row) => row.garbage_bytes, show: showBytes }]
    : [RECLAIMABLE, { title: "pages", value: (row) => row.pages, show: showCount }];
  part(panel, ".types .scroller", HTMLElement).replaceChildren(
    tableOf(report.types.filter(({ name }) => matches(name)), [...SHARE_COLUMNS, ...more], "type"));
  part(panel, ".holders .scroller", HTMLElement).replaceChildren(report.holders
    ? tableOf(report.holders.filter(({ path }) => matches(path)), holderColumns(report), "holder")
    : "This snapshot has no holders.");
}

/** @param {HeapReport} report */
function chosenUsage(report) {
  const holder = choices.get("holder");
  const root = report.holders?.find(({ path }) => path === holder);
  const path = report.holders?.flatMap(({ paths }) => paths).find((each) => each.path === holder);
  const type = report.types.find(({ name }) => name === choices.get("type"));
  return { type, root, usage: type ?? root ?? path };
}

/** @param {HTMLElement} section @param {HeapReport} report */
function showDetails(section, report) {
  const name = choices.get("type") || choices.get("holder");
  const { type, root, usage } = chosenUsage(report);
  section.hidden = !name;
  const tables = [];
  if (type?.holders) tables.push(tableOf(type.holders, holderColumns(report), "holder"));
  if (type?.sites) {
    const title = type.sites[0].estimated ? "site (figures estimated from samples)" : "site";
    /** @type {Column<SiteUsage>[]} */
    const columns = [{ title, value: showSite }, ...USAGE_COLUMNS];
    tables.push(tableOf(type.sites, columns));
  }
  if (root) tables.push(tableOf(root.paths, holderColumns(report), "holder"), tableOf(root.types, SHARE_COLUMNS, "type"));
  section.replaceChildren(
    element("h3", "", name),
    element("p", "", usage
      ? `${showCount(usage.live)} live, ${showBytes(usage.live_bytes)}, pinning ${showBytes(usage.pinned_bytes)}.`
      : "Not in this snapshot."),
    ...tables.map((table) => element("div", "scroller", table)));
}
