// One panel for each capture, redrawn whenever a choice changes.

class Panel {
  /** @param {PackedCapture} capture @param {number} position */
  constructor(capture, position) {
    const template = part(document, "#panel", HTMLTemplateElement);
    this.root = part(document.importNode(template.content, true), "article", HTMLElement);
    this.capture = capture;
    this.choice = position ? "after" : "snapshot";
    this.map = new PageMap(this.section(".map"));
    /** @type {{snapshot: PackedSnapshot, heap: Promise<Heap>} | null} */
    this.opened = null;
    /** @type {Map<string, string>} */
    this.drawn = new Map();
    /** @type {Promise<TimeFigures> | null} */
    this.time = capture.time ? unpack(capture.time).json() : null;

    this.order = part(this.root, ".order", HTMLSelectElement);
    this.packed = part(this.root, ".packed", HTMLInputElement);
    this.search = part(this.root, ".search", HTMLInputElement);
    const flame = part(this.root, ".flame select", HTMLSelectElement);
    const slider = part(this.root, ".scrub input", HTMLInputElement);
    this.order.onchange = () => choices.set({ order: this.order.value });
    this.packed.onchange = () => choices.set({ packed: this.packed.checked ? "1" : "" });
    this.search.oninput = () => choices.set({ search: this.search.value });
    flame.onchange = () => choices.set({ flame: flame.value });
    slider.oninput = () => choices.set({ [this.choice]: String(capture.snapshots[slider.valueAsNumber].index) });
  }

  /** @param {string} selector */
  section(selector) {
    return part(this.root, selector, HTMLElement);
  }

  /** Whether any of these choices differs from when this was last asked. @param {...string} names */
  changed(...names) {
    const now = JSON.stringify([this.choice, "theme", ...names].map((name) => choices.get(name)));
    const before = this.drawn.get(names.join());
    this.drawn.set(names.join(), now);
    return now !== before;
  }

  /** @param {Heap} heap */
  describePacking(heap) {
    const name = choices.get("type") || choices.get("holder");
    const bytes = name ? chosenUsage(heap.report).usage?.reclaimable_bytes ?? 0 : heap.packed_bytes;
    this.section(".packing").textContent = choices.get("packed") && !allMove(heap.report)
      ? visible(`Packing ${name || "every survivor"} would free ${showBytes(bytes)}.`) : "";
  }

  async update() {
    const { snapshots, chosen } = this.capture;
    const numbered = (/** @type {string} */ number) => snapshots.find(({ index }) => String(index) === number);
    const snapshot = numbered(choices.get(this.choice)) ?? numbered(String(chosen)) ?? snapshots[0];
    if (this.opened?.snapshot !== snapshot) this.opened = { snapshot, heap: openHeap(snapshot) };
    const heap = await this.opened.heap;
    if (this.opened.snapshot !== snapshot) return;  // the slider has moved on

    this.order.value = choices.get("order") || "size";
    this.packed.checked = Boolean(choices.get("packed"));
    this.search.value = choices.get("search");
    const hasOnlyMalloc = Boolean(heap.report.native) && !heap.pages.length;
    if (this.changed()) {
      const hasRegions = allMove(heap.report);
      this.section(".map h3").textContent = hasRegions ? "Regions" : "Pages";
      this.section(".order option").textContent = hasRegions ? "by kind" : "by size class";
      this.section("label:has(.packed)").hidden = hasRegions;
      showVerdict(this.root, this.capture, heap);
      showLedger(this.section(".ledger"), heap);
      for (const name of [".map", ".types", ".holders", ".flame"]) this.section(name).hidden = hasOnlyMalloc;
      showMallocPages(this.root, heap);
      showTimeline(this.section(".timeline"), this.capture, heap.report);
    }
    if (this.changed("type", "holder", "order", "packed")) this.map.show(heap);
    if (this.changed("flame") && !hasOnlyMalloc) showFlame(this.section(".flame"), heap);
    if (this.time && this.changed("from", "to")) showTime(this.section(".time"), await this.time);
    this.describePacking(heap);
    // The tables are made anew, so the button that had the keyboard must get it back.
    const focused = document.activeElement;
    const home = this.root.contains(focused) && focused?.closest(".scroller")?.closest("section");
    showRegions(this.section(".regions"), heap.report);
    showTables(this.root, heap.report);
    showNativeTables(this.root, heap.report);
    showDetails(this.section(".details"), heap.report);
    if (home) [...home.querySelectorAll("button")].find((each) => each.textContent === focused?.textContent)?.focus();
  }
}

function startViewer() {
  /** @type {PackedCapture[]} */
  const captures = JSON.parse(part(document, "#captures", HTMLScriptElement).text);
  const panels = captures.map((capture, position) => new Panel(capture, position));
  const main = part(document, "#panels", HTMLElement);
  const clear = part(document, "#clear", HTMLElement);
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (choices.get("theme") ? choices.get("theme") === "dark" : system.matches);
  document.title = visible(`pagescope: ${captures.map(({ name }) => name).join(" and ")}`);
  main.classList.toggle("pair", panels.length > 1);
  main.append(...panels.map(({ root }) => root));
  clear.onclick = () => choices.set({ type: "", holder: "" });
  part(document, "#theme", HTMLElement).onclick = () => choices.set({ theme: isDark() ? "light" : "dark" });

  choices.onchange = async () => {
    const chosen = choices.get("type") || choices.get("holder");
    document.documentElement.classList.toggle("dark", isDark());
    part(document, "#selection", HTMLElement).textContent = visible(chosen);
    clear.hidden = !chosen;
    main.ariaBusy = "true";
    await Promise.all(panels.map((panel) => panel.update()));
    main.ariaBusy = "false";
  };
  system.onchange = () => {
    for (const panel of panels) panel.drawn.clear();
    choices.onchange();
  };
  choices.onchange();
}

startViewer();
