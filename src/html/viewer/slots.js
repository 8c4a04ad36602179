// One page close up: its slots as a square grid, and in words.

// A page whose objects vary in size is drawn as this many equal parts.
const PARTS_OF_A_REGION = 1024;
const STRETCHES = 256;  // as in map_slots.cpp

/** @param {Page} page */
function gridOf(page) {
  const units = page.slotSize ? capacityOf(page) / page.slotSize : PARTS_OF_A_REGION;
  const columns = Math.ceil(Math.sqrt(units));
  return { units, columns, rows: Math.ceil(units / columns), unitBytes: page.cellBytes / units };
}

/**
 * Draws into the square from (0, 0) to (side, side).
 * @param {CanvasRenderingContext2D} pen @param {Heap} heap @param {Cell} cell @param {number} side
 * @param {Record<string, string>} inks
 */
function drawSlots(pen, heap, { page, from }, side, inks) {
  const { units, columns, rows, unitBytes } = gridOf(page);
  const [width, height] = [side / columns, side / rows];
  const gap = page.slotSize && width >= 5 ? 1 : 0;
  const paint = (/** @type {number} */ first, /** @type {number} */ end, /** @type {string} */ ink) => {
    pen.fillStyle = ink;
    for (let unit = Math.max(0, first); unit < Math.min(end, units);) {
      const span = gap ? 1 : Math.min(end - unit, columns - (unit % columns));
      // Whole pixels, or the rows of one object would show seams.
      const top = Math.round(Math.floor(unit / columns) * height);
      const bottom = Math.round(Math.floor(unit / columns + 1) * height);
      pen.fillRect((unit % columns) * width, top, span * width - gap, bottom - top - gap);
      unit += span;
    }
  };
  paint(0, units, page.traits.moves_objects ? inks[inkOfRest(page)] : inks.empty);
  const chosen = heap.types.indexOf(choices.get("type"));
  const runs = runsOf(heap, page);
  // Live ones last, so that a survivor of under a pixel is not painted over.
  for (const state of [SlotState.garbage, SlotState.live]) {
    for (const run of runs) {
      if (run.state !== state) continue;
      const live = run.type === chosen ? inks.chosen : inks.live;
      const first = (run.offset - from) / unitBytes;
      paint(first, first + (run.count * run.size) / unitBytes, state === SlotState.live ? live : inks.garbage);
    }
  }
}

/** @param {Heap} heap @param {Page} page @param {Run[]} runs @param {number} offset */
function describeStretch(heap, page, runs, offset) {
  const length = Math.ceil(capacityOf(page) / STRETCHES);
  const start = offset - (offset % length);
  const contents = runs
    .filter((run) => run.offset >= start && run.offset < start + length && run.state !== SlotState.empty)
    .map(({ state, size, type }) =>
      `${showBytes(size)} ${state === SlotState.live ? "live" : "garbage"}, such as ${heap.types[type]}`);
  return `${showBytes(length)} from byte ${showCount(start)}: ${contents.join("; ") || "empty"}.`;
}

/** @param {Heap} heap @param {Cell} cell @param {number} unit */
function describeSlot(heap, { page, from }, unit) {
  const offset = from + Math.floor(unit * gridOf(page).unitBytes);
  const runs = runsOf(heap, page);
  if (runs[0]?.summed) return describeStretch(heap, page, runs, offset);
  const run = runs.find((each) => offset < each.offset + each.count * each.size);
  const place = page.slotSize ? `Slot ${unit}` : `Byte ${showCount(offset)}`;
  if (!run || run.state === SlotState.empty) return `${place}: empty.`;
  const state = run.state === SlotState.live ? "live" : "garbage";
  return `${place}: ${state} ${heap.types[run.type]}, ${showBytes(run.size)}.`;
}

/** @param {Heap} heap @param {Page} page */
function describePage(heap, page) {
  const shares = sharesOf(heap, page);
  const named = shares.slice(0, 3).map(({ type, holder, live }) =>
    `${live ? showCount(live) : "data of a"} ${heap.types[type]}` +
    (heap.holders[holder] ? ` held by ${heap.holders[holder].path}` : ""));
  const { moves_objects: moves, page_noun: word } = page.traits;
  const noun = moves ? `${page.kind} ${word}${page.length > page.cellBytes ? "s" : ""}` : word;
  const place = heap.report.heaps.length > 1 ? ` of ${page.traits.name}` : "";
  const waste = inkOfRest(page) === "waste" ? `, ${showBytes(page.length - page.liveBytes)} wasted` : "";
  return `${noun[0].toUpperCase()}${noun.slice(1)} 0x${page.address.toString(16)}${place}, ${showBytes(page.length)}` +
    (page.slotSize ? ` in ${page.slotSize} B slots` : "") +
    `: ${showBytes(page.liveBytes)} live, ${showBytes(page.garbageBytes)} garbage${waste}. ` +
    named.join("; ") + (shares.length > named.length ? "; …" : "");
}
