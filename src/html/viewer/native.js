// malloc's pages and their owners, and the mappings.

const MALLOC_CELL = 8;

/** @param {NativeOwner | MappingRow} row @param {string | undefined} owner */
function originOf(row, owner) {
  const holder = row.holder && !owner?.startsWith(row.holder) && `held by ${row.holder}`;
  return [owner, holder, row.site && `from ${showSite(row.site)}`]
    .filter(Boolean).join(", ");
}

/** @type {Column<NativeOwner>[]} */
const OWNER_COLUMNS = [
  { title: "owner, estimated", value: (row) => originOf(row, (row.kind === "dead" ? "dead " : "") + row.name) },
  { title: "blocks", value: (row) => row.blocks, show: showCount },
  { title: "resident", value: (row) => row.bytes, show: showBytes },
  { title: "pinned", value: (row) => row.pinned_bytes, show: showBytes },
];
/** @type {Column<MappingRow>[]} */
const MAPPING_COLUMNS = [
  { title: "mapping", value: (row) => [row.name, originOf(row, row.owner)].filter(Boolean).join(": ") },
  { title: "count", value: (row) => row.count, show: showCount },
  { title: "RSS", value: (row) => row.rss, show: showBytes },
  { title: "PSS", value: (row) => row.pss, show: showBytes },
];

/**
 * Each square is filled from the bottom with what is in use, then with what is free but resident.
 * @param {HTMLElement} section @param {MallocPages} malloc
 */
function drawMallocPages(section, { page_size, pages }) {
  const canvas = part(section, "canvas", HTMLCanvasElement);
  const status = part(section, ".malloc-status", HTMLElement);
  const across = Math.max(1, Math.floor(section.clientWidth / MALLOC_CELL));
  canvas.width = across * MALLOC_CELL;
  canvas.height = Math.ceil(pages.length / across) * MALLOC_CELL;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const [absent, waste, live] = ["line", "waste", "live"].map(colour);
  pages.forEach(([, used, free, resident], index) => {
    const [x, y] = [(index % across) * MALLOC_CELL, Math.floor(index / across) * MALLOC_CELL];
    const fill = (/** @type {number} */ bytes, /** @type {string} */ ink) => {
      const height = ((MALLOC_CELL - 1) * bytes) / page_size;
      pen.fillStyle = ink;
      pen.fillRect(x, y + MALLOC_CELL - 1 - height, MALLOC_CELL - 1, height);
    };
    fill(used + free, absent);
    fill(resident, waste);
    fill(Math.min(used, resident), live);
  });
  status.textContent = pages.length
    ? `Each square is ${showBytes(page_size)}: blue is in use, orange is free but resident. Point at one for its figures.` : "";
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const cell = (MALLOC_CELL * canvas.clientWidth) / canvas.width;
    const page = pages[Math.floor(offsetY / cell) * across + Math.floor(offsetX / cell)];
    if (!page) return;
    const [address, used, free, resident] = page;
    status.textContent = `0x${address.toString(16)}: ${showBytes(used)} in use, ${showBytes(free)} free, ` +
      `${showBytes(resident)} resident.`;
  };
}

/** @param {HTMLElement} panel @param {Heap} heap */
function showMallocPages(panel, heap) {
  const { native } = heap.report;
  const section = part(panel, ".malloc", HTMLElement);
  section.hidden = !native;
  if (!native) return;
  part(section, ".totals", HTMLElement).textContent = visible(native.used_bytes === undefined
    ? `The allocator is ${native.allocator}. Its heap could not be looked into.`
    : `${native.allocator} has ${showBytes(native.used_bytes)} in use. ` +
      `Another ${showBytes(native.free_resident_bytes ?? 0)} is free but resident.`);
  drawMallocPages(section, heap.malloc);
}

/** @param {HTMLElement} panel @param {HeapReport} report */
function showNativeTables(panel, { native, mappings }) {
  part(panel, ".malloc .scroller", HTMLElement).replaceChildren(
    native?.owners ? tableOf(native.owners, OWNER_COLUMNS) : "This snapshot has no owners.");
  part(panel, ".mappings", HTMLElement).hidden = !mappings;
  part(panel, ".mappings .scroller", HTMLElement).replaceChildren(tableOf(mappings ?? [], MAPPING_COLUMNS));
}
