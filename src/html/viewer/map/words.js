// The page map in words: a slot, a page, the legend, and what packing would free.

const STRETCHES = 256;  // as in map_slots.cpp

/** @param {Heap} heap @param {Page} page @param {Run[]} runs @param {number} offset */
function describeStretch(heap, page, runs, offset) {
  const length = Math.ceil(capacityOf(page) / STRETCHES);
  const start = offset - (offset % length);
  const contents = runs
    .filter((run) => run.offset >= start && run.offset < start + length && run.state !== SlotState.empty)
    .map(({ state: slotState, size, type }) =>
      `${showBytes(size)} ${slotState === SlotState.live ? "live" : "garbage"}, such as ${heap.types[type]}`);
  return `${showBytes(length)} from byte ${showCount(start)}: ${contents.join("; ") || "empty"}.`;
}

/** @param {Heap} heap @param {SlotGrid} grid @param {number} unit */
function describeSlot(heap, grid, unit) {
  const offset = grid.from + Math.floor(unit * grid.unitBytes);
  const runs = runsOf(heap, grid.page);
  if (runs[0]?.summed) return describeStretch(heap, grid.page, runs, offset);
  const { run } = grid.topmost(runs, [unit]);
  const place = grid.page.slotSize ? `Slot ${unit}` : `Byte ${showCount(offset)}`;
  if (!run) return `${place}: empty.`;
  return `${place}: ${run.state === SlotState.live ? "live" : "garbage"} ${heap.types[run.type]}, ${showBytes(run.size)}.`;
}

/** @param {Heap} heap @param {Page} page */
function describePage(heap, page) {
  const shares = sharesOf(heap, page);
  const named = shares.slice(0, 3).map(({ type, holder, live }) =>
    `${live ? showCount(live) : "data of a"} ${heap.types[type]}` +
    (heap.holders[holder] ? ` held by ${heap.holders[holder].path}` : ""));
  const dead = shares.length ? [] : deadTypesOf(heap, page).slice(0, 3).map((type) => `dead ${heap.types[type]}`);
  const { moves_objects: moves, page_noun: word } = page.traits;
  const noun = moves ? `${page.kind} ${word}${page.length > page.cellBytes ? "s" : ""}` : word;
  const place = heap.report.heaps.length > 1 ? ` of ${page.traits.name}` : "";
  const waste = inkOfRest(page) === "waste" ? `, ${showBytes(page.length - page.liveBytes)} wasted` : "";
  return `${noun[0].toUpperCase()}${noun.slice(1)} 0x${page.address.toString(16)}${place}, ${showBytes(page.length)}` +
    (page.slotSize ? ` in ${page.slotSize} B slots` : "") +
    `: ${showBytes(page.liveBytes)} live, ${showBytes(page.garbageBytes)} garbage${waste}. ` +
    [...named, ...dead].join("; ") + (shares.length > named.length ? "; …" : "");
}

/** @param {Focus} focus @param {boolean} isClose */
function legendOf({ heap, choice }, isClose) {
  const hasRegions = allMove(heap.report);
  const entries = hasRegions ? [["live", "live"], ["garbage", "garbage"], ["waste", "humongous waste"], ["line", "unused"]]
    : isClose ? [["live", "live slot"], ["garbage", "garbage"], ["empty", "empty"]]
      : [["waste", "nearly empty"], ["half", "half full"], ["live", "full"], ["dead", "nothing alive"]];
  if (isClose && choice?.kind === "type") entries.unshift(["chosen", "the chosen type"]);
  if (state.get("packed") && !hasRegions) entries.push(["back", "freed"]);
  return entries.map(([ink, label]) => element("span", "", swatch(ink), label));
}

/** @param {Focus} focus */
function describePacking(focus) {
  const { heap, choice } = focus;
  const { compaction } = heap.report;
  if (!state.get("packed") || allMove(heap.report)) {
    return choice?.kind === "site" ? "The lit pages have the types that this line makes, wherever they were made." : "";
  }
  if (compaction) {
    return `A trial compaction freed ${showBytes(compaction.freed_bytes)}. Pages with a type that cannot move are left as they are.`;
  }
  if (!focus.types) return `Packing every type would free ${showBytes(heap.packed_bytes)}.`;
  const bytes = (focus.usage() || null)?.reclaimable_bytes;
  return bytes === undefined ? "Choose a type or a whole variable, to see what packing it would free."
    : `Packing ${choice?.name} would free ${showBytes(bytes)}.`;
}
