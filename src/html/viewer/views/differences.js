// What changed between two captures, as `pagescope diff` gives it.

/** @template Row @param {(row: Row) => Change} pick @returns {Column<Row>[]} */
function changeColumns(pick) {
  return [figures("change", (row) => pick(row).change, signed(showBytes)),
    figures("before", (row) => pick(row).before), figures("after", (row) => pick(row).after)];
}

/** @param {string} id @param {Kind} kind @param {UsageChange[] | undefined} rows @param {string} title */
function usageChanges(id, kind, rows, title) {
  const mark = (/** @type {UsageChange} */ { estimated }) => (estimated ? "~ " : "");
  /** @type {Column<UsageChange>[]} */
  const columns = [figures(kind === "owner" ? "blocks" : "live", (row) => row.live.change, signed(showCount)),
    figures(kind === "owner" ? "resident" : "live size", (row) => row.live_bytes.change, signed(showBytes)),
    figures("pinned", (row) => row.pinned_bytes.change, signed(showBytes))];
  return rows && [title, tableOf({
    id, rows: searched(rows, ({ name }) => name), empty: rows.length ? undefined : "No change.", isLit: ({ name }) => state.get(kind) === name,
    columns: [names(kind, (row) => row.name), ...columns.map((column) => ({ ...column, mark }))],
  })];
}

class DifferencesView {
  /** @param {Diff} diff @param {Panel[]} panels */
  constructor(diff, panels) {
    this.section = part(document, "#differences", HTMLElement);
    this.diff = diff;
    this.panels = panels;
    this.section.hidden = false;
    this.drawn = "";
  }

  render() {
    const { diff, panels } = this;
    const inputs = JSON.stringify([...state.values].filter(([name]) => !name.startsWith("view")));
    if (inputs === this.drawn) return;
    this.drawn = inputs;
    const [before, after] = panels.map(({ capture }) => capture);
    const hasMoved = panels.some((panel) => panel.snapshot().index !== panel.capture.chosen);
    fill(this.section, ".subject", `From ${before.name}, snapshot ${before.chosen}, to ${after.name}, snapshot ${after.chosen}. `,
      hasMoved && "Other snapshots are open below. ", hasMoved && button("Open these two", () => state.set({ snapshot: "", after: "" })));
    fill(this.section, ".totals", ...Object.entries({ RSS: diff.rss, live: diff.live, waste: diff.waste }).map(([name, change]) => {
      const made = change && element("div", "", element("span", "faint", name, explanation(name)), element("b", "", signed(showBytes)(change.change)),
        element("span", "faint", `${showBytes(change.before)} before, ${showBytes(change.after)} after`));
      if (made) Object.assign(made.dataset, { name, value: change.change });
      return made;
    }));
    const parts = diff.ledger && ["By part of RSS", tableOf({
      id: "changed-parts", rows: diff.ledger, empty: "No change.", isLit: (row) => state.get("part") === row.part, columns: [
        { title: "part", value: (row) => after.labels[row.part] ?? before.labels[row.part], choice: (row) => ({ kind: "part", name: row.part }) },
        ...changeColumns((/** @type {PartChange} */ row) => row).map((column) => ({ ...column, mark: (/** @type {PartChange} */ row) => (row.estimated ? "~ " : "") }))],
    })];
    fill(this.section, ".tables", ...[parts, usageChanges("changed-types", "type", diff.types, "Change by type"),
      usageChanges("changed-roots", "holder", diff.roots, "Change by variable"), usageChanges("changed-sites", "site", diff.sites, "Change by site"),
      usageChanges("changed-owners", "owner", diff.owners, "Change by owner, in malloc and the mappings")]
      .map((entry) => entry && element("div", "", element("h3", "", entry[0]), element("div", "scroller", entry[1]))));
    fill(this.section, ".notes", ...diff.not_comparable.map(({ what, why }) => element("li", "", `Not comparable: ${what}, because ${why}.`)));
  }
}
