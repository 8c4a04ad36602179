// Which pages are drawn where, which are lit, and how they would look if packed.

const NOTHING_LIVE = -1;
const FREED = -2;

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

/** @param {Cell[]} cells of one heap @returns {Group[]} */
function groupsByClass(cells) {
  const groups = cellsBy(cells, ({ page }) => (page.slotSize ? page.slotSize : classOf(page)[0]));
  // A row for each of dozens of nearly unused classes would leave no room for the heap.
  const isMinor = (/** @type {Cell[]} */ group) =>
    groups.length > 6 && group[0].page.slotSize > 0 && group.length < cells.length / 25;
  groups.sort((a, b) => classOf(a[0].page)[0] - classOf(b[0].page)[0]);
  const major = groups.filter((group) => !isMinor(group));
  const minor = groups.filter(isMinor);
  return [...major.map((group) => ({ title: classOf(group[0].page)[1], cells: group })),
    ...(minor.length ? [{ title: `${minor.length} smaller size classes`, cells: minor.flat() }] : [])];
}

/** An object that spans regions has a cell for each. @param {Heap} heap @returns {Group[]} */
function groupsOf(heap) {
  /** @type {Cell[]} */
  const cells = [];
  heap.pages.forEach((page, number) => {
    const count = page.kind === "humongous" ? Math.ceil(page.length / page.cellBytes) : 1;
    for (let region = 0; region < count; region++) cells.push({ page, number, from: region * page.cellBytes });
  });
  if (state.get("order") === "address") return cells.length ? [{ title: "all, in address order", cells }] : [];
  if (heap.report.heaps.length === 1) return groupsByClass(cells);
  return cellsBy(cells, ({ page }) => page.traits).flatMap((some) =>
    groupsByClass(some).map((group) => ({ ...group, title: `${some[0].page.traits.name}: ${group.title}` })));
}

/** @type {Record<string, (page: Page) => boolean>} */
const PAGES_OF_PART = {
  live: (page) => page.liveBytes > 0 && classOf(page)[0] !== 2e9,
  waste: (page) => ["pool", "humongous"].includes(page.kind) && page.live > 0 && page.liveBytes < capacityOf(page),
  garbage: (page) => page.garbageBytes > 0,
  large: (page) => page.liveBytes > 0 && classOf(page)[0] === 2e9,
  free_pages: (page) => page.kind === "free",
};

/**
 * The live objects on a page that pass both tests, or -1 if there are none.
 * It makes no objects, since a large heap has 250,000 pages.
 * @param {Numbers} numbers @param {Page} page @param {boolean[]} types @param {boolean[] | null} holders
 */
function countChosen(numbers, page, types, holders) {
  let count = -1;
  numbers.at = page.sharesAt;
  for (const end = page.sharesAt && numbers.next() + numbers.at; numbers.at < end;) {
    const isType = types[numbers.next()];
    const holder = numbers.next();
    const live = numbers.next();
    if (holders ? holders[holder] : isType) count = Math.max(count, 0) + live;
  }
  return count;
}

/** @param {Numbers} numbers @param {Page} page @param {boolean[]} types */
function hasDead(numbers, page, types) {
  numbers.at = page.deadAt;
  for (const end = page.deadAt && numbers.next() + numbers.at; numbers.at < end;) if (types[numbers.next()]) return true;
  return false;
}

/** Fills the first of these alike pages with the survivors of all. @param {Heap} heap @param {number[]} alike @param {Shading} shading */
function pack({ pages }, alike, shading) {
  let bytes = alike.reduce((sum, number) => sum + pages[number].liveBytes, 0);
  for (const number of alike) {
    const taken = Math.min(bytes, capacityOf(pages[number]));
    bytes -= taken;
    shading.fill[number] = taken ? taken / capacityOf(pages[number]) : FREED;
    shading.isRepacked[number] = 1;
  }
}

/** @param {Focus} focus @returns {Shading} */
function shadingOf({ heap, choice, types, paths }) {
  const { length } = heap.pages;
  const shading = {
    fill: new Float32Array(length), isLit: new Uint8Array(length), isRepacked: new Uint8Array(length),
    types: heap.types.map((name) => choice?.kind !== "holder" && Boolean(types?.has(name))),
  };
  const holders = choice?.kind === "holder" ? heap.holders.map(({ path }) => paths.has(path)) : null;
  const blockers = heap.report.compaction?.blockers.map(({ type }) => type) ?? [];
  const cannotMove = heap.types.map((name) => blockers.includes(name));
  const ofPart = choice?.kind === "part" ? PAGES_OF_PART[choice.name] : null;
  const isPacked = Boolean(state.get("packed"));
  const numbers = new Numbers(heap.bytes, 0);
  /** @type {Map<HeapTraits, Record<number, number[]>>} */
  const movable = new Map(heap.report.heaps.map((traits) => [traits, {}]));
  heap.pages.forEach((page, number) => {
    const live = types ? countChosen(numbers, page, shading.types, holders) : page.live;
    shading.fill[number] = page.liveBytes ? page.liveBytes / capacityOf(page) : NOTHING_LIVE;
    shading.isLit[number] = Number(choice?.kind === "part" ? Boolean(ofPart?.(page))
      : live >= 0 || (choice?.kind === "type" && hasDead(numbers, page, shading.types)));
    const bySize = isPacked && page.kind === "pool" && live > 0 && live === page.live && movable.get(page.traits);
    if (bySize && (!blockers.length || countChosen(numbers, page, cannotMove, null) < 0)) (bySize[page.slotSize] ??= []).push(number);
  });
  for (const bySize of movable.values()) Object.values(bySize).forEach((alike) => pack(heap, alike, shading));
  return shading;
}
