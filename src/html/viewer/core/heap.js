// Unpacks a snapshot. map_pages.h describes the bytes.

const SlotState = { empty: 0, live: 1, garbage: 2 };
const PAGE_KINDS = ["pool", "large", "data", "eden", "survivor", "old", "humongous", "free"];

/** Whether every heap with pages packs its own survivors. @param {HeapReport} report */
function allMove(report) {
  const inUse = report.heaps.filter(({ pages }) => pages);
  return inUse.length > 0 && inUse.every((heap) => heap.moves_objects);
}

class Numbers {
  /** @param {Uint8Array} bytes @param {number} at */
  constructor(bytes, at) {
    this.bytes = bytes;
    this.at = at;
  }

  next() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if (!(byte & 128)) return number;
    }
  }

  /** Steps over a block that starts with its length. Returns where it is, or 0 if it is empty. */
  block() {
    const start = this.at;
    const length = this.next();
    this.at += length;
    return length ? start : 0;
  }
}

/** @param {string} packed */
function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @param {PackedSnapshot} snapshot @returns {Promise<Heap>} */
async function openHeap(snapshot) {
  const bytes = new Uint8Array(await unpack(snapshot.pages).arrayBuffer());
  const numbers = new Numbers(bytes, 0);
  const next = () => numbers.next();
  /** @type {Figures} */
  const figures = await unpack(snapshot.figures).json();
  const pages = [];
  for (let address = 0; numbers.at < bytes.length;) {
    address += next();
    const length = next();
    const kindAndHeap = next();
    const traits = figures.report.heaps[kindAndHeap >> 8];
    const page = {
      traits, address, length, kind: PAGE_KINDS[kindAndHeap & 255], slotSize: next(),
      firstSlot: next(), live: next(), liveBytes: next(), garbageBytes: next(),
      sharesAt: numbers.block(), deadAt: numbers.block(), slotsAt: numbers.block(), cellBytes: 0,
    };
    page.cellBytes = (traits.moves_objects && traits.page_size) || capacityOf(page);
    pages.push(page);
  }
  return { ...figures, pages, bytes };
}

/**
 * @template Item
 * @param {Heap} heap @param {number} at @param {(numbers: Numbers) => Item} read
 */
function itemsAt(heap, at, read) {
  /** @type {Item[]} */
  const items = [];
  if (!at) return items;
  const numbers = new Numbers(heap.bytes, at);
  for (const end = numbers.next() + numbers.at; numbers.at < end;) items.push(read(numbers));
  return items;
}

/** Largest first. @param {Heap} heap @param {Page} page @returns {Share[]} */
function sharesOf(heap, page) {
  return itemsAt(heap, page.sharesAt,
    (numbers) => ({ type: numbers.next(), holder: numbers.next(), live: numbers.next() }));
}

/** The types that have garbage there. @param {Heap} heap @param {Page} page */
function deadTypesOf(heap, page) {
  return itemsAt(heap, page.deadAt, (numbers) => numbers.next());
}

/** @param {Page} page */
function capacityOf(page) {
  const room = page.length - page.firstSlot;
  return page.slotSize ? room - (room % page.slotSize) : room;
}

/** @param {Heap} heap @param {Page} page @returns {Run[]} */
function runsOf(heap, page) {
  let offset = 0;
  return itemsAt(heap, page.slotsAt, (numbers) => {
    const code = numbers.next();
    const count = numbers.next();
    const run = {
      state: code % 4, type: Math.floor(code / 4), offset,
      count: count || 1, size: page.slotSize || numbers.next(), summed: !count,
    };
    offset += run.count * run.size;
    return run;
  });
}
