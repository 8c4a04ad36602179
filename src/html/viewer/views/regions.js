// The tables of a heap of regions.

/** @type {Column<RegionKind>[]} */
const REGION_COLUMNS = [
  { title: "regions", value: (row) => row.kind },
  figures("count", (row) => row.count, showCount),
  figures("live size", (row) => row.live_bytes),
  figures("garbage", (row) => row.garbage_bytes),
  figures("waste", (row) => row.waste_bytes),
];
/** @type {Column<HumongousObjects>[]} */
const HUMONGOUS_COLUMNS = [
  { ...names("type", (/** @type {HumongousObjects} */ row) => row.name, "humongous type"), term: "humongous" },
  figures("bytes each", (row) => row.size, showCount),
  figures("live", (row) => row.live, showCount),
  figures("regions each", (row) => row.regions, showCount),
  figures("waste", (row) => row.waste_bytes),
  figures("shrink by, bytes", (row) => row.shrink_by, showCount),
];

/** @param {Humongous} humongous */
function regionSizesTable(humongous) {
  const note = (/** @type {number} */ size) =>
    (size === humongous.region_size ? " (now)" : size === humongous.advised_region_size ? " (advised)" : "");
  return tableOf({
    id: "region-sizes", rows: humongous.region_sizes, columns: [
      { title: "with regions of", value: (row) => `${row.region_size / 2 ** 20} MiB${note(row.region_size)}` },
      figures("humongous objects", (row) => row.humongous, showCount),
      figures("waste", (row) => row.waste_bytes),
      figures("unfilled region ends, estimated", (row) => row.estimated_end_bytes)],
  });
}

class RegionsView {
  uses = ["type", "sort-regions", "sort-humongous", "sort-region-sizes"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".regions");
  }

  /** @param {Scene} scene */
  render({ heap: { report: { heap, regions, humongous } }, focus }) {
    this.section.hidden = !regions;
    if (!heap || !regions) return;
    const tables = [tableOf({ id: "regions", rows: regions, columns: REGION_COLUMNS })];
    if (humongous?.objects.length) {
      tables.push(tableOf({ id: "humongous", rows: humongous.objects, columns: HUMONGOUS_COLUMNS, isLit: ({ name }) => focus.is("type", name) }),
        regionSizesTable(humongous));
    }
    fill(this.section, "p", `${showBytes(heap.used)} used, ${showBytes(heap.committed)} committed${heap.limit ? `, limit ${showBytes(heap.limit)}` : ""}.`);
    fill(this.section, ".tables", ...tables.map((table) => element("div", "scroller", table)));
  }
}
