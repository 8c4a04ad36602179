// Which pages are drawn where, which are lit, and how they would look if packed.

const NOTHING_LIVE = -1;
const FREED = -2;

/** Null if nothing is chosen. @param {Heap} heap @returns {((share: Share) => boolean) | null} */
function chosenShares(heap) {
  const holder = choices.get("holder");
  const type = heap.types.indexOf(choices.get("type"));
  if (choices.get("type")) return (share) => share.type === type;
  if (!holder) return null;
  const holders = heap.holders.map(({ root, path }) => root === holder || path === holder);
  return (share) => holders[share.holder];
}

/** @param {Page} page */
function capacityOf(page) {
  const room = page.length - page.firstSlot;
  return page.slotSize ? room - (room % page.slotSize) : room;
}

/** Fills the first of these alike pages with the survivors of all. @param {Cell[]} cells */
function pack(cells) {
  let bytes = cells.reduce((sum, cell) => sum + cell.page.liveBytes, 0);
  for (const cell of cells) {
    const taken = Math.min(bytes, capacityOf(cell.page));
    bytes -= taken;
    cell.fill = taken ? taken / capacityOf(cell.page) : FREED;
    cell.repacked = true;
  }
}

/** A sort key and a title. @param {Page} page @returns {[number, string]} */
function classOf(page) {
  if (["large", "data"].includes(page.kind)) return [2e9, "big objects and array data, not to scale"];
  if (page.kind !== "pool") return [3e9 + PAGE_KINDS.indexOf(page.kind), page.kind];
  return page.slotSize ? [page.slotSize, `${page.slotSize} B slots`] : [1e9, "objects of any size"];
}

/**
 * @template Key
 * @param {Cell[]} cells @param {(cell: Cell) => Key} keyOf
 */
function cellsBy(cells, keyOf) {
  /** @type {Map<Key, Cell[]>} */
  const groups = new Map();
  for (const cell of cells) {
    const key = keyOf(cell);
    if (!groups.get(key)?.push(cell)) groups.set(key, [cell]);
  }
  return [...groups.values()];
}

/** @param {Heap} heap @returns {Group[]} */
function groupsOf(heap) {
  const isChosen = chosenShares(heap);
  /** @type {Cell[]} */
  const movable = [];
  const cells = heap.pages.flatMap((page) => {
    const chosen = isChosen && sharesOf(heap, page).filter(isChosen);
    const fill = page.liveBytes ? page.liveBytes / capacityOf(page) : NOTHING_LIVE;
    const cell = { page, from: 0, fill, lit: !chosen || chosen.length > 0, repacked: false };
    const live = chosen ? chosen.reduce((sum, share) => sum + share.live, 0) : page.live;
    if (page.kind === "pool" && live && live === page.live) movable.push(cell);
    if (page.kind !== "humongous") return cell;
    return Array.from({ length: Math.ceil(page.length / page.cellBytes) },
      (_, region) => ({ ...cell, from: region * page.cellBytes }));
  });
  const byHeap = (/** @type {Cell[]} */ some) => cellsBy(some, ({ page }) => page.traits);
  if (choices.get("packed")) byHeap(movable).flatMap((some) => cellsBy(some, ({ page }) => page.slotSize)).forEach(pack);
  if (choices.get("order") === "address") return [{ title: "all, in address order", cells, top: 0 }];
  if (heap.report.heaps.length === 1) return groupsByClass(cells);
  return byHeap(cells).flatMap((some) =>
    groupsByClass(some).map((group) => ({ ...group, title: `${some[0].page.traits.name}: ${group.title}` })));
}

/** @param {Cell[]} cells of one heap @returns {Group[]} */
function groupsByClass(cells) {
  const groups = cellsBy(cells, ({ page }) => (page.slotSize ? page.slotSize : classOf(page)[0]));
  // A row for each of dozens of nearly unused classes would leave no room for the heap.
  const isMinor = (/** @type {Cell[]} */ group) =>
    groups.length > 6 && group[0].page.slotSize > 0 && group.length < cells.length / 25;
  groups.sort((a, b) => classOf(a[0].page)[0] - classOf(b[0].page)[0]);
  const major = groups.filter((group) => !isMinor(group));
  const minor = groups.filter(isMinor);
  const rest = { title: `${minor.length} smaller size classes`, cells: minor.flat(), top: 0 };
  return [...major.map((group) => ({ title: classOf(group[0].page)[1], cells: group, top: 0 })),
    ...(minor.length ? [rest] : [])];
}
