// A heap of regions: its tables, and a region from afar.

/** @type {Column<RegionKind>[]} */
const REGION_COLUMNS = [
  { title: "regions", value: (row) => row.kind },
  { title: "count", value: (row) => row.count, show: showCount },
  { title: "live size", value: (row) => row.live_bytes, show: showBytes },
  { title: "garbage", value: (row) => row.garbage_bytes, show: showBytes },
  { title: "waste", value: (row) => row.waste_bytes, show: showBytes },
];
/** @type {Column<HumongousObjects>[]} */
const HUMONGOUS_COLUMNS = [
  { title: "humongous type", value: (row) => row.name },
  { title: "bytes each", value: (row) => row.size, show: showCount },
  { title: "live", value: (row) => row.live, show: showCount },
  { title: "regions each", value: (row) => row.regions, show: showCount },
  { title: "waste", value: (row) => row.waste_bytes, show: showBytes },
  { title: "shrink by, bytes", value: (row) => row.shrink_by, show: showCount },
];

/** @param {Humongous} humongous */
function regionSizesTable(humongous) {
  const note = (/** @type {number} */ size) =>
    (size === humongous.region_size ? " (now)" : size === humongous.advised_region_size ? " (advised)" : "");
  return tableOf(humongous.region_sizes, [
    { title: "with regions of", value: (row) => `${row.region_size / 2 ** 20} MiB${note(row.region_size)}` },
    { title: "humongous objects", value: (row) => row.humongous, show: showCount },
    { title: "waste", value: (row) => row.waste_bytes, show: showBytes },
    { title: "unfilled region ends, estimated", value: (row) => row.estimated_end_bytes, show: showBytes },
  ]);
}

/** @param {HTMLElement} section @param {HeapReport} report */
function showRegions(section, { heap, regions, humongous }) {
  section.hidden = !regions;
  if (!heap || !regions) return;
  const tables = [tableOf(regions, REGION_COLUMNS)];
  if (humongous?.objects.length) {
    tables.push(tableOf(humongous.objects, HUMONGOUS_COLUMNS, "type"), regionSizesTable(humongous));
  }
  section.replaceChildren(
    element("h3", "", "Heap, resident or not"),
    element("p", "", `${showBytes(heap.used)} used, ${showBytes(heap.committed)} committed` +
      (heap.limit ? `, limit ${showBytes(heap.limit)}.` : ".")),
    ...tables.map((table) => element("div", "scroller", table)));
}

/** What follows a live humongous object is waste; elsewhere it can still be used. @param {Page} page */
function inkOfRest(page) {
  return page.kind === "humongous" && page.live ? "waste" : "line";
}

/**
 * Fills the square from the bottom with live bytes, then garbage.
 * @param {CanvasRenderingContext2D} pen @param {Cell} cell @param {number} x @param {number} y
 * @param {number} side @param {Record<string, string>} inks
 */
function drawRegion(pen, { page, from }, x, y, side, inks) {
  const fill = (/** @type {number} */ bytes, /** @type {string} */ ink) => {
    const height = side * Math.max(0, Math.min(1, (bytes - from) / page.cellBytes));
    pen.fillStyle = inks[ink];
    pen.fillRect(x, y + side - height, side, height);
  };
  fill(page.length, inkOfRest(page));
  fill(page.liveBytes + page.garbageBytes, "garbage");
  fill(page.liveBytes, "live");
  if (choices.get("order") !== "address" || side < 14 || page.kind === "free") return;
  pen.fillStyle = inks.back;
  pen.fillRect(x, y, 11, 12);
  pen.fillStyle = inks.chosen;
  pen.fillText(from ? "+" : page.kind[0].toUpperCase(), x + 1, y + 10);
}
