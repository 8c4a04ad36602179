// malloc's pages and their owners, and the mappings.

const MALLOC_CELL = 8;

/** An owner that is one of the heap's types is chosen as that type. @param {Heap} heap @param {string | undefined} name @returns {Choice | null} */
function ownerChoice(heap, name) {
  return name ? { kind: heap.types.includes(name) ? "type" : "owner", name } : null;
}

/** The columns that some row has. @param {NativeOrigin[]} rows @returns {Column<NativeOrigin>[]} */
function originColumns(rows) {
  /** @type {Column<NativeOrigin>[]} */
  const columns = [
    { title: "held by", value: (row) => row.holder, choice: ({ holder }) => (holder ? { kind: "holder", name: holder } : null) },
    { title: "site", value: ({ site }) => site && showSite(site), choice: ({ site }) => (site ? { kind: "site", name: showSite(site) } : null) }];
  return columns.filter(({ value }) => rows.some(value));
}

/** @param {NativeOwner | MappingRow} row */
function wordsOf(row) {
  return [row.name, row.holder, row.site && showSite(row.site)].join(" ");
}

class MallocView {
  uses = [...KINDS, "search", "sort-owners"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".malloc");
    /** What its pages were drawn from. */
    this.drawn = "";
  }

  /**
   * Each square is filled from the bottom with what is in use, then with what is free but resident.
   * Its area follows its bytes, so that two captures are to one scale.
   * @param {MallocPages} malloc @param {number} largestPage @param {string} chosenPart
   */
  drawPages({ page_size: pageSize, pages }, largestPage, chosenPart) {
    const canvas = part(this.section, "canvas", HTMLCanvasElement);
    const side = MALLOC_CELL * Math.sqrt(pageSize / largestPage);
    const inner = side - Math.min(1, side / 8);
    const across = Math.max(1, Math.floor(this.section.clientWidth / side));
    canvas.hidden = !pages.length;
    canvas.width = across * side;
    canvas.height = Math.ceil(pages.length / across) * side;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const [absent, waste, live] = ["line", chosenPart === "malloc_used" ? "line" : "waste", chosenPart === "malloc_free" ? "dead" : "live"].map(colour);
    pages.forEach(([, used, free, resident], index) => {
      const fillUpTo = (/** @type {number} */ bytes, /** @type {string} */ ink) => {
        const height = (inner * bytes) / pageSize;
        pen.fillStyle = ink;
        pen.fillRect((index % across) * side, Math.floor(index / across) * side + inner - height, inner, height);
      };
      fillUpTo(used + free, absent);
      fillUpTo(resident, waste);
      fillUpTo(Math.min(used, resident), live);
    });
    fill(this.section, ".malloc-status", pages.length &&
      `Each square is ${showBytes(pageSize)}: blue is in use, orange is free but resident. Point at one for its figures.`);
    canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
      const page = pages[Math.floor(offsetY / side) * across + Math.floor(offsetX / side)];
      if (!page) return;
      const [address, used, free, resident] = page;
      fill(this.section, ".malloc-status",
        `0x${address.toString(16)}: ${showBytes(used)} in use, ${showBytes(free)} free, ${showBytes(resident)} resident.`);
    };
  }

  /** @param {Scene} scene */
  render({ heap, focus, scale }) {
    const { native } = heap.report;
    this.section.hidden = !native;
    if (!native) return;
    fill(this.section, ".totals", native.used_bytes === undefined
      ? `The allocator is ${native.allocator}. Its heap could not be looked into.`
      : `${native.allocator} has ${showBytes(native.used_bytes)} in use. Another ${showBytes(native.free_resident_bytes ?? 0)} is free but resident.`);
    const inputs = [heap.report.snapshot.index, scale.mallocPage, state.get("part"), innerWidth, colour("line")].join();
    if (inputs !== this.drawn) this.drawPages(heap.malloc, scale.mallocPage, state.get("part"));
    this.drawn = inputs;
    const rows = native.owners;
    fill(this.section, ".scroller", !rows ? "This snapshot has no owners." : tableOf({
      id: "owners", rows: searched(rows, wordsOf), isLit: (row) => focus.coversNative(row), columns: [
        { title: "owner", value: (row) => (row.kind === "dead" ? "dead " : "") + row.name, choice: (row) => ownerChoice(heap, row.name) },
        figures("blocks", (row) => row.blocks, showCount), figures("resident", (row) => row.bytes),
        figures("pinned", (row) => row.pinned_bytes), ...originColumns(rows)],
    }));
  }
}

class MappingsView {
  uses = [...KINDS, "search", "sort-mappings"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".mappings");
  }

  /** @param {Scene} scene */
  render({ heap, focus }) {
    const rows = heap.report.mappings ?? [];
    this.section.hidden = !rows.length;
    /** @type {Column<MappingRow>[]} */
    const owners = rows.some(({ owner }) => owner) ? [{ title: "owner", value: (row) => row.owner, choice: (row) => ownerChoice(heap, row.owner) }] : [];
    fill(this.section, ".scroller", tableOf({
      id: "mappings", rows: searched(rows, wordsOf), isLit: (row) => focus.coversNative(row), columns: [
        { title: "mapping", value: (row) => row.name }, figures("count", (row) => row.count, showCount),
        figures("RSS", (row) => row.rss), figures("PSS", (row) => row.pss), ...owners, ...originColumns(rows)],
    }));
  }
}
