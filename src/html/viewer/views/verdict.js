// The heading, the verdict, and the forecast of compaction.

/** @param {Suspect} suspect @returns {Array<Child | Nothing>} */
function lineOfSuspect({ holder, bytes, site, evidence, advice }) {
  return ["Also: ", chooser({ kind: "holder", name: holder }), ` holds ${showBytes(bytes)}`, site && ", from ",
    site && chooser({ kind: "site", name: showSite(site) }), [".", evidence, evidence && advice].filter(Boolean).join(" ")];
}

/** @param {Finding} verdict @param {string} gain what following the advice returns @returns {Array<Array<Child | Nothing>>} */
function linesOf({ type, holder, site, evidence, advice, suspects, next }, gain) {
  return [
    [type && "Type: ", type && chooser({ kind: "type", name: type })],
    [holder && "Held by ", holder && chooser({ kind: "holder", name: holder })],
    [site && "Allocated at ", site && chooser({ kind: "site", name: showSite(site) })],
    [[evidence, advice, gain].filter(Boolean).join(" ")],
    ...(suspects ?? []).slice(1).map(lineOfSuspect),
    ...(next ?? []).map(({ summary }) => [`Also: ${summary}`]),
  ];
}

/** @type {Column<Blocker>[]} */
const BLOCKER_COLUMNS = [
  names("type", (row) => row.type, "cannot move"),
  { title: "held by", value: (row) => row.holder, choice: ({ holder }) => (holder ? { kind: "holder", name: holder } : null) },
  figures("objects", (row) => row.objects, showCount),
  figures("pages", (row) => row.pages, showCount),
];

class VerdictView {
  uses = [...KINDS, "sort-blockers"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".summary");
    this.panel = panel;
  }

  /** @param {Scene} scene */
  render({ capture, heap }) {
    const { runtime, pid, snapshot, ledger, verdict, peak, warnings, compaction } = heap.report;
    fill(this.section, ".heading", this.panel.role && element("b", "role", this.panel.role), [
      capture.name, `${runtime.name} ${runtime.version ?? ""}`, pid && `pid ${pid}`,
      `snapshot ${snapshot.index}, at ${snapshot.trigger}`, !snapshot.exact && "not exact: some dead objects count as live",
      ledger && `RSS ${showBytes(ledger.rss)}`,
    ].filter(Boolean).join(" · "));
    fill(this.section, ".verdict", verdict.summary);
    const toPeak = peak && capture.peak === peak.index && button("Open the peak", () => this.panel.open("peak"));
    fill(this.section, ".advice", ...[...linesOf(verdict, heap.gain), [peak && `Near the peak: ${peak.verdict.summary} `, toPeak]]
      .map((line) => line.flatMap((each) => (each ? [each] : []))).map((line) => line.length && element("p", "", ...line)));
    fill(this.section, ".compaction",
      compaction && element("h3", "", `Compaction would free ${showCount(compaction.freed_pages)} of ` +
        `${counted(compaction.pages_before, "page")} (${showBytes(compaction.freed_bytes)}).`),
      compaction?.blockers.length && element("div", "scroller", tableOf({ id: "blockers", rows: compaction.blockers, columns: BLOCKER_COLUMNS })));
    fill(this.section, ".notes", ...[...warnings ?? [], ...capture.notes, ...heap.notes].map((note) => element("li", "", note)));
  }
}
