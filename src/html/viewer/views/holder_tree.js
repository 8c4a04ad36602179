// The tree of holders, with what each retains.

/** The paths that the user has opened, or closed against their usual state. */
function toggledPaths() {
  return state.get("open").split("\n").filter(Boolean);
}

/** @param {RetainedRow} row */
function retainedBytesOf(row) {
  return row.retained_bytes ?? row.retained_bytes_at_most ?? 0;
}

class HolderTreeView {
  uses = [...KINDS, "search", "open"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".retained");
    part(this.section, "h3", HTMLElement).append(explanation("retained"));
  }

  /**
   * The first root starts open, and so does the way to what is chosen or searched for.
   * @param {RetainedRow} row @param {string} parent its path @param {number} depth @param {boolean} isFirst @param {Focus} focus
   * @returns {HTMLElement[]}
   */
  static rowsOf(row, parent, depth, isFirst, focus) {
    const test = searchTest();
    const isLit = (/** @type {RetainedRow} */ { path, type }) => focus.is("holder", path) ||
      (focus.choice?.kind !== "holder" && Boolean(focus.types?.has(type)));
    if (test && !allRetained([row]).some(({ path, type }) => test(path) || test(type))) return [];
    const toggled = toggledPaths();
    const isOpen = (isFirst || Boolean(test) || allRetained(row.children).some(isLit)) !== toggled.includes(row.path);
    const arrow = button(isOpen ? "▾" : "▸", () => state.set({
      open: (toggled.includes(row.path) ? toggled.filter((path) => path !== row.path) : [...toggled, row.path]).join("\n"),
    }), `open ${row.path}`);
    Object.assign(arrow, { className: "arrow", ariaExpanded: String(isOpen), ariaLabel: visible(`What ${row.path} holds`) });
    const label = row.path.slice(parent.length).replace(/^, /, "") + (row.count ? ` (${showCount(row.count)} alike)` : "");
    const name = element("td", "name", row.children ? arrow : element("span", "arrow"), chooser({ kind: "holder", name: row.path }, label));
    name.style.paddingLeft = `${20 + 14 * depth}px`;
    const mark = row.retained_bytes === undefined ? "≤ " : (row.native_bytes ?? 0) > row.retained_bytes / 100 ? "~" : "";
    const line = element("tr", isLit(row) ? "lit" : "", name,
      cellOf(row, { ...figures("", retainedBytesOf), mark: () => mark }), cellOf(row, figures("", (each) => each.shared_bytes)),
      cellOf(row, names("type", (each) => each.type)));
    // The same type may be on many rows, and the focus must come back to the right one.
    line.querySelectorAll("td:last-child button").forEach((each) => each.setAttribute("data-key", `type of ${row.path}`));
    return [line, ...(isOpen ? row.children ?? [] : []).flatMap((child, rank) =>
      HolderTreeView.rowsOf(child, row.path, depth + 1, isFirst && !rank, focus))];
  }

  /** @param {Scene} scene */
  render({ heap, focus }) {
    const roots = heap.report.retained;
    this.section.hidden = !roots;
    const rows = (roots ?? []).slice(0, searchTest() ? undefined : MOST_ROWS)
      .flatMap((row, rank) => HolderTreeView.rowsOf(row, "", 0, !rank, focus)).slice(0, 2 * MOST_ROWS);
    const table = element("table", "", element("thead", "", element("tr", "", element("th", "name", "holder"), element("th", "", "retained"),
      element("th", "", "shared", explanation("shared")), element("th", "name", "mostly"))), element("tbody", "", ...rows));
    if (!rows.length) table.createCaption().textContent = "Nothing matches.";
    fill(this.section, ".scroller", table);
  }
}
