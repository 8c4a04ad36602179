// The tables of types, holders and sites. A choice in one narrows the other two.

/** @param {HeapReport} report @param {(row: Usage) => string} [mark] @returns {Column<Usage>[]} */
function usageColumns(report, mark) {
  /** @type {Column<Usage>[]} */
  const columns = [figures("live", (row) => row.live, showCount), figures("live size", (row) => row.live_bytes)];
  if (!allMove(report) || report.pages.waste_bytes) columns.push(figures("pinned", (row) => row.pinned_bytes));
  return columns.map((column) => ({ ...column, mark }));
}

/** The rows that match the search. @template Row @param {Row[]} rows @param {(row: Row) => string} nameOf */
function searched(rows, nameOf) {
  const test = searchTest();
  return test ? rows.filter((row) => test(nameOf(row))) : rows;
}

/** @param {Focus} focus @returns {[string, Node]} its title's end, and the table */
function typesTable(focus) {
  const { heap: { report }, choice, types } = focus;
  const isNarrowed = types && (choice?.kind === "holder" || choice?.kind === "site");
  /** @type {(Partial<TypeUsage> & Usage & {name: string})[]} */
  const rows = isNarrowed ? [...types].filter(([, usage]) => usage.live_bytes).map(([name, usage]) => ({ ...usage, name }))
    .sort((a, b) => b.live_bytes + b.pinned_bytes - a.live_bytes - a.pinned_bytes) : report.types;
  /** @type {Column<(typeof rows)[0]>[]} */
  const more = isNarrowed ? [] : allMove(report) ? [figures("garbage", (row) => row.garbage_bytes)]
    : [figures("reclaimable", (row) => row.reclaimable_bytes), figures("pages", (row) => row.pages, showCount)];
  const mark = () => (choice?.kind === "site" && report.sites_rate !== 1 ? "~" : "");
  return [isNarrowed ? ` ${choice.kind === "holder" ? "held by" : "made at"} ${choice.name}` : "", tableOf({
    id: "types", rows: searched(rows, ({ name }) => name), isLit: ({ name }) => focus.is("type", name) || focus.is("owner", name),
    columns: [names("type", (row) => row.name), ...usageColumns(report, mark), ...more],
  })];
}

/** Which line filled which holder, where the verdict has worked that out. @param {HeapReport} report */
function fillingsOf({ verdict }) {
  return [verdict, ...verdict.next ?? []].flatMap((finding) => [finding, ...finding.suspects ?? []])
    .flatMap(({ holder, site }) => (holder && site ? [{ holder, line: showSite(site) }] : []));
}

/** @param {Focus} focus @returns {[string, Child]} */
function holdersTable(focus) {
  const { heap: { report } } = focus;
  if (!report.holders) return ["", "No holders were recorded in this snapshot."];
  const type = report.types.find(({ name }) => focus.is("type", name));
  // A search finds paths too. A root that has just one goes by it.
  const all = report.holders.flatMap((root) => (root.paths.length === 1 ? root.paths : searchTest() ? [root, ...root.paths.filter(({ path }) => path !== root.path)]
    : [root, ...root.paths.filter(({ path }) => path !== root.path && focus.paths.has(path))]));
  const filled = fillingsOf(report).filter(({ line }) => focus.is("site", line));
  /** @type {Column<HolderUsage>[]} */
  const more = allMove(report) ? [] : [figures("reclaimable", (row) => row.reclaimable_bytes)];
  return [type ? ` of ${type.name}` : "", tableOf({
    id: "holders", rows: searched(type ? type.holders ?? [] : all, ({ path }) => path), empty: type && !type.live_bytes ? "None of these is alive." : undefined,
    isLit: ({ path, root }) => focus.is("holder", path) || focus.paths.has(path) || filled.some(({ holder }) => startsPath(root, holder) || startsPath(holder, path)),
    columns: [names("holder", (row) => row.path), ...usageColumns(report), ...more],
  })];
}

/** @param {Focus} focus @returns {[string, Child]} */
function sitesTable(focus) {
  const { heap: { report }, choice } = focus;
  if (!report.sites) return ["", "No sites were recorded. To see the lines that allocate, run with --sites."];
  const type = report.types.find(({ name }) => focus.is("type", name));
  return [type ? ` of ${type.name}` : "", tableOf({
    id: "sites", rows: searched(type ? type.sites ?? [] : report.sites, showSite), empty: type && !type.sites ? "None of these was sampled." : undefined,
    isLit: (row) => focus.is("site", showSite(row)) || fillingsOf(report).some(({ holder, line }) =>
      line === showSite(row) && choice?.kind === "holder" && (startsPath(choice.name, holder) || startsPath(holder, choice.name))),
    columns: [names("site", showSite), ...usageColumns(report, () => (report.sites_rate === 1 ? "" : "~"))],
  })];
}

class ListView {
  /** @param {Panel} panel @param {string} id @param {string} title @param {(focus: Focus) => [string, Child]} make */
  constructor(panel, id, title, make) {
    this.section = panel.section(`.${id}`);
    this.uses = [...KINDS, "search", `sort-${id}`];
    this.title = title;
    this.make = make;
  }

  /** @param {Scene} scene */
  render({ heap, focus }) {
    this.section.hidden = !heap.report.types.length;
    const [more, table] = this.make(focus);
    fill(this.section, "h3", this.title + more);
    fill(this.section, ".scroller", table);
  }
}
