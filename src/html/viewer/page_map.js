// The canvas of pages: a grid that reflows as it zooms, from the whole heap down to single slots.

const TITLE_HEIGHT = 22;
const SLOTS_FROM = 48;  // pixels to a page
const SHADES = 20;

class PageMap {
  /** Side by side, they are drawn to one scale. @type {PageMap[]} */
  static all = [];

  /** @param {HTMLElement} section */
  constructor(section) {
    this.canvas = part(section, "canvas", HTMLCanvasElement);
    this.status = part(section, ".status", HTMLElement);
    this.legend = part(section, ".legend", HTMLElement);
    /** @type {Heap | null} */
    this.heap = null;
    /** @type {Group[]} */
    this.groups = [];
    this.magnification = 1;
    this.side = this.columns = this.height = 1;
    this.scroll = 0;
    this.cursor = { group: 0, index: 0, unit: 0, shown: false };
    this.sideForWhole = SLOTS_FROM;
    PageMap.all.push(this);
    steerPageMap(this, section);
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  /** @param {Heap} heap */
  show(heap) {
    this.heap = heap;
    this.groups = groupsOf(heap).filter((group) => group.cells.length);
    if (!this.cellAtCursor()) this.cursor = { group: 0, index: 0, unit: 0, shown: false };
    this.canvas.dataset.lit = String(
      this.groups.reduce((sum, group) => sum + group.cells.filter((cell) => cell.lit).length, 0));
    this.fit();
    for (const map of PageMap.all) map.redraw();
  }

  /** @returns {Cell | undefined} */
  cellAtCursor() {
    return this.groups[this.cursor.group]?.cells[this.cursor.index];
  }

  /** @param {number} side */
  layOut(side) {
    this.side = side;
    this.columns = Math.max(1, Math.floor(this.canvas.clientWidth / side));
    this.height = 0;
    for (const group of this.groups) {
      group.top = this.height + TITLE_HEIGHT;
      this.height = group.top + Math.ceil(group.cells.length / this.columns) * side;
    }
  }

  fit() {
    const { clientWidth, clientHeight } = this.canvas;
    let whole = SLOTS_FROM - 1;
    for (this.layOut(whole); this.height > clientHeight && whole > 0.3; this.layOut(whole)) {
      whole = whole > 4 ? whole - 1 : whole * 0.95;
    }
    this.sideForWhole = whole;
    whole = Math.min(...PageMap.all.map((map) => map.sideForWhole));
    const largest = Math.max(whole, Math.min(clientWidth, clientHeight - TITLE_HEIGHT));
    this.magnification = Math.max(1, Math.min(this.magnification, largest / whole));
    const side = whole * this.magnification;
    this.layOut(side > 4 ? Math.floor(side) : side);
  }

  topOfCursor() {
    const top = this.groups[this.cursor.group]?.top ?? 0;
    return top + Math.floor(this.cursor.index / this.columns) * this.side;
  }

  /** Keeps the cursor's page at the same height. @param {number} factor */
  zoom(factor) {
    const height = this.topOfCursor() - this.scroll;
    this.magnification *= factor;
    this.fit();
    this.scroll = this.topOfCursor() - height;
    this.reveal();
  }

  reveal() {
    const top = this.topOfCursor();
    this.scroll = Math.min(top - TITLE_HEIGHT,
      Math.max(this.scroll, top + this.side - this.canvas.clientHeight));
    this.redraw();
  }

  /** @param {number} x @param {number} y */
  pointAt(x, y) {
    const group = this.groups.filter(({ top }) => top <= y + this.scroll).length - 1;
    if (group < 0 || x >= this.columns * this.side) return;
    const [across, down] = [x / this.side, (y + this.scroll - this.groups[group].top) / this.side];
    const index = Math.floor(down) * this.columns + Math.floor(across);
    const cell = this.groups[group].cells[index];
    if (!cell) return;
    const { columns, rows, units } = gridOf(cell.page);
    const unit = Math.floor((down % 1) * rows) * columns + Math.floor((across % 1) * columns);
    this.cursor = { group, index, unit: Math.min(unit, units - 1), shown: false };
    this.describe();
  }

  /** @param {Cell} cell */
  showsSlotsOf(cell) {
    return this.side >= SLOTS_FROM && cell.page.slotsAt > 0 && !cell.repacked;
  }

  describe() {
    const cell = this.cellAtCursor();
    if (!cell || !this.heap) return;
    const slot = this.showsSlotsOf(cell) ? describeSlot(this.heap, cell, this.cursor.unit) : "";
    const today = cell.repacked ? "Before packing: " : "";
    this.status.textContent = visible(`${slot} ${today}${describePage(this.heap, cell.page)}`);
  }

  redraw() {
    const pen = this.canvas.getContext("2d");
    const { clientWidth, clientHeight } = this.canvas;
    if (!pen || !this.heap) return;
    this.fit();
    this.scroll = Math.max(0, Math.min(this.scroll, this.height - clientHeight));
    this.canvas.classList.toggle("zoomed", this.height > clientHeight);
    this.canvas.width = clientWidth * devicePixelRatio;
    this.canvas.height = clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(0, -Math.round(this.scroll));
    const inks = Object.fromEntries(
      ["live", "waste", "half", "garbage", "empty", "dead", "chosen", "back", "faint", "line"]
        .map((name) => [name, colour(name)]));
    for (const group of this.groups) this.drawGroup(pen, this.heap, group, inks);
    if (this.cursor.shown) {
      pen.strokeStyle = inks.chosen;
      pen.lineWidth = 2;
      pen.strokeRect((this.cursor.index % this.columns) * this.side, this.topOfCursor(),
        this.side, this.side);
    }
    this.showLegend();
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {Heap} heap @param {Group} group
   * @param {Record<string, string>} inks
   */
  drawGroup(pen, heap, group, inks) {
    pen.fillStyle = inks.faint;
    pen.font = "12px system-ui, sans-serif";
    pen.fillText(`${group.title} · ${showCount(group.cells.length)}`, 4, group.top - 6);
    const shades = Array.from({ length: SHADES + 1 }, (_, shade) => shadeOf(shade / SHADES, inks));
    const { side, columns } = this;
    const drawn = side - (side >= SLOTS_FROM ? Math.round(side / 14) : side >= 4 ? 1 : 0);
    const firstRow = Math.max(0, Math.floor((this.scroll - group.top) / side));
    const endRow = Math.ceil((this.scroll + this.canvas.clientHeight - group.top) / side);
    const inkOf = (/** @type {Cell} */ { fill }) =>
      fill < 0 ? (fill === FREED ? inks.back : inks.dead) : shades[Math.round(fill * SHADES)];
    let style = "";
    for (let i = firstRow * columns; i < Math.min(group.cells.length, endRow * columns); i++) {
      const cell = group.cells[i];
      const [x, y] = [(i % columns) * side, group.top + Math.floor(i / columns) * side];
      pen.globalAlpha = cell.lit ? 1 : 0.12;
      if (this.showsSlotsOf(cell)) {
        pen.save();
        pen.translate(x, y);
        drawSlots(pen, heap, cell, drawn, inks);
        pen.restore();
        continue;
      }
      if (cell.page.traits.moves_objects) {
        drawRegion(pen, cell, x, y, drawn, inks);
        continue;
      }
      const ink = inkOf(cell);
      if (ink !== style) pen.fillStyle = style = ink;
      // Cells that touch and look alike are one rectangle: a large heap has 250,000 of them.
      let width = drawn;
      for (let next; drawn === side && (i + 1) % columns && (next = group.cells[i + 1]); i++) {
        if (next.lit !== cell.lit || inkOf(next) !== ink) break;
        width += side;
      }
      pen.fillRect(x, y, width, drawn);
    }
    pen.globalAlpha = 1;
  }

  showLegend() {
    const ofRegions = this.heap && allMove(this.heap.report)
      ? [["live", "live"], ["garbage", "garbage"], ["waste", "humongous waste"], ["line", "unused"]] : null;
    const entries = ofRegions ?? (this.side >= SLOTS_FROM
      ? [["live", "live slot"], ["garbage", "garbage"], ["empty", "empty"]]
      : [["waste", "nearly empty"], ["half", "half full"], ["live", "full"], ["dead", "nothing alive"]]);
    if (this.side >= SLOTS_FROM && choices.get("type")) entries.unshift(["chosen", "the chosen type"]);
    if (choices.get("packed") && !ofRegions) entries.push(["back", "freed"]);
    this.legend.replaceChildren(...entries.map(([ink, label]) => {
      const swatch = element("i", "");
      swatch.style.background = `var(--${ink})`;
      return element("span", "", swatch, label);
    }).flatMap((entry) => [entry, " "]), "Double-click, or Ctrl and the wheel, to zoom.");
  }
}

/** @param {number} fill @param {Record<string, string>} inks */
function shadeOf(fill, inks) {
  const [from, to, share] = fill < 0.5 ? [inks.waste, inks.half, fill * 2] : [inks.half, inks.live, fill * 2 - 1];
  const channels = [1, 3, 5].map((at) =>
    parseInt(from.slice(at, at + 2), 16) * (1 - share) + parseInt(to.slice(at, at + 2), 16) * share);
  return `rgb(${channels.map(Math.round).join(",")})`;
}
