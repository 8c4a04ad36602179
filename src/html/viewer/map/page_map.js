// The canvas of pages, from the whole heap down to single slots.

class PageMap {
  uses = [...KINDS, "order", "packed", "view", "view-after"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".map");
    this.key = panel.keyFor("view");
    this.canvas = part(this.section, "canvas", HTMLCanvasElement);
    this.camera = new Camera([], 1, 1, 1);
    /** What the camera was last set from. */
    this.saved = "";
    /** @type {{heap: Heap, order: string, groups: Group[]} | null} */
    this.layout = null;
    /** @type {{focus: Focus, packed: string, shading: Shading} | null} */
    this.shown = null;
    /** Where the user is looking: with the mouse, or else with the keys. @type {{x: number, y: number} | null} */
    this.pointer = null;
    /** @type {Target | null} */
    this.cursor = null;
    this.section.querySelector("label:has(.packed)")?.after(explanation("packing"));
    steerPageMap(this, this.section);
  }

  /** The side at which this snapshot fits. Side by side, both take the smaller. @param {Heap} heap */
  layOut(heap) {
    const order = state.get("order");
    this.section.hidden = !heap.pages.length;
    if (this.layout?.heap !== heap || this.layout.order !== order) {
      this.layout = { heap, order, groups: groupsOf(heap) };
      this.cursor = null;
    }
    return heap.pages.length ? sideForWhole(this.layout.groups, this.canvas.clientWidth, this.canvas.clientHeight) : SLOTS_FROM;
  }

  /** @param {Scene} scene */
  render({ heap, focus, scale }) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const groups = this.layout?.groups ?? [];
    if (this.section.hidden || !width) return;
    const { camera } = this;
    const isSame = camera.groups === groups && camera.width === width && camera.height === height && camera.whole === scale.side;
    if (!isSame) this.camera = new Camera(groups, width, height, scale.side);
    if (!isSame || this.saved !== state.get(this.key)) this.camera.restore(this.saved = state.get(this.key));
    const packed = state.get("packed");
    if (this.shown?.focus !== focus || this.shown.packed !== packed) {
      const shading = shadingOf(focus);
      this.shown = { focus, packed, shading };
      let lit = 0;
      for (const { cells } of groups) for (const { number } of cells) lit += shading.isLit[number];
      this.canvas.dataset.lit = String(lit);
    }
    const hasRegions = allMove(heap.report);
    fill(this.section, "h3", hasRegions ? "Regions" : "Pages");
    fill(this.section, ".order option", hasRegions ? "by kind" : "by size class");
    part(this.section, ".order", HTMLSelectElement).value = state.get("order") || "size";
    part(this.section, ".packed", HTMLInputElement).checked = Boolean(packed);
    part(this.section, ".what-if", HTMLElement).hidden = hasRegions;
    fill(this.section, ".packing", describePacking(focus));
    fill(this.section, ".legend", ...legendOf(focus, this.camera.side >= SLOTS_FROM));
    this.draw();
  }

  draw() {
    const { canvas, camera } = this;
    const pen = canvas.getContext("2d");
    if (!pen || !this.shown) return;
    canvas.classList.toggle("zoomed", camera.side > camera.whole);
    canvas.width = camera.width * devicePixelRatio;
    canvas.height = camera.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawPages(pen, this.shown.focus.heap, camera, this.shown.shading);
    if (this.cursor && !this.pointer) {
      const { x, y, size } = camera.boxOf(this.cursor.spot);
      const hasSlots = showsSlots(camera, this.cellAt(this.cursor.spot), this.shown.shading);
      drawMark(pen, hasSlots ? this.gridOf(this.cursor.spot).rectangleOf(this.cursor.unit) : [x, y, size, size]);
    }
    this.describe();
  }

  /** @param {Spot} spot */
  cellAt({ group, index }) {
    return this.camera.groups[group].cells[index];
  }

  /** @param {Spot} spot */
  gridOf(spot) {
    return new SlotGrid(this.cellAt(spot), this.camera.boxOf(spot));
  }

  /** The page and the slot that the user is looking at. @returns {Target | null} */
  target() {
    const { pointer, shown } = this;
    if (!pointer || !shown) return this.cursor;
    const spot = this.camera.spotAt(pointer.x, pointer.y);
    if (!spot || !showsSlots(this.camera, this.cellAt(spot), shown.shading)) return spot && { spot, unit: 0 };
    const grid = this.gridOf(spot);
    const units = grid.unitsAt(pointer.x, pointer.y);
    return { spot, unit: units.length ? grid.topmost(runsOf(shown.focus.heap, grid.page), units).unit : -1 };
  }

  describe() {
    const target = this.target();
    if (!target || !this.shown) {
      return fill(this.section, ".status", "Point at a page to see what is on it, and click to choose its type. " +
        "Double-click, pinch, or hold Ctrl and turn the wheel to zoom.");
    }
    const { focus: { heap }, shading } = this.shown;
    const cell = this.cellAt(target.spot);
    const hasSlot = target.unit >= 0 && showsSlots(this.camera, cell, shading);
    return fill(this.section, ".status", hasSlot && `${describeSlot(heap, this.gridOf(target.spot), target.unit)} `,
      shading.isRepacked[cell.number] && "Before packing: ", describePage(heap, cell.page));
  }

  /** The slot's type, or else the page's commonest. @returns {Choice | null} */
  choiceAtTarget() {
    const target = this.target();
    if (!target || !this.shown) return null;
    const { focus: { heap }, shading } = this.shown;
    const cell = this.cellAt(target.spot);
    const runs = showsSlots(this.camera, cell, shading) ? runsOf(heap, cell.page) : [];
    const type = this.gridOf(target.spot).topmost(runs, [target.unit]).run?.type ??
      sharesOf(heap, cell.page)[0]?.type ?? deadTypesOf(heap, cell.page)[0];
    return type === undefined ? null : { kind: "type", name: heap.types[type] };
  }

  chooseTarget() {
    const choice = this.choiceAtTarget();
    if (choice) state.toggle(choice);
  }

  /** @param {{x: number, y: number}} point */
  pointAt(point) {
    const hadMark = this.cursor && !this.pointer;
    this.pointer = point;
    if (hadMark) this.draw();
    else this.describe();
  }

  /** @param {number} factor @param {{x: number, y: number}} point */
  zoomBy(factor, { x, y }) {
    this.camera.zoomBy(factor, x, y);
    this.saveCamera();
  }

  saveCamera() {
    const before = this.saved;
    this.saved = this.camera.save();
    if (this.saved === before) this.draw();
    else state.adjust({ [this.key]: this.saved });
  }
}
