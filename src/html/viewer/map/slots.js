// One page close up: its slots as a square grid.

// A page whose objects vary in size is drawn as this many equal parts.
const PARTS_OF_A_REGION = 1024;

class SlotGrid {
  /** @param {Cell} cell @param {Box} box */
  constructor({ page, from }, box) {
    this.page = page;
    this.from = from;
    this.box = box;
    this.units = page.slotSize ? capacityOf(page) / page.slotSize : PARTS_OF_A_REGION;
    this.unitBytes = page.cellBytes / this.units;
    this.columns = Math.ceil(Math.sqrt(this.units));
    this.rows = Math.ceil(this.units / this.columns);
    this.gap = page.slotSize && box.size / this.columns >= 5 ? 1 : 0;
  }

  /** Whole pixels, and at least one. @param {number} first @param {number} end @param {number} count in a row or column */
  span(first, end, count) {
    const [start, stop] = [first, end].map((edge) => Math.floor((edge * this.box.size) / count));
    return [start, Math.max(1, stop - start - this.gap)];
  }

  /** Of `count` units in one row. @param {number} unit @returns {[number, number, number, number]} */
  rectangleOf(unit, count = 1) {
    const [column, row] = [unit % this.columns, Math.floor(unit / this.columns)];
    const [x, width] = this.span(column, column + count, this.columns);
    const [y, height] = this.span(row, row + 1, this.rows);
    return [this.box.x + x, this.box.y + y, width, height];
  }

  /** The first unit of a run, and the one after its last. @param {Run} run */
  unitsOf({ offset, count, size }) {
    const first = Math.floor((offset - this.from) / this.unitBytes);
    // A part of a region is filled by even a few bytes.
    const end = Math.max(first + 1, (this.page.slotSize ? Math.round : Math.ceil)((offset + count * size - this.from) / this.unitBytes));
    return [Math.max(0, first), Math.min(this.units, end)];
  }

  /** The units that are drawn on that pixel, which are several if they are tiny. @param {number} x @param {number} y */
  unitsAt(x, y) {
    const covering = (/** @type {number} */ pixel, /** @type {number} */ count) =>
      Array.from({ length: count }, (_, each) => each).filter((each) => {
        const [start, length] = this.span(each, each + 1, count);
        return pixel >= start && pixel < start + length + this.gap;
      });
    const columns = covering(Math.floor(x) - this.box.x, this.columns);
    return covering(Math.floor(y) - this.box.y, this.rows)
      .flatMap((row) => columns.map((column) => row * this.columns + column)).filter((unit) => unit < this.units);
  }

  /** The run that shows at those units, as the drawing ranks them, and which unit it is at.
   * @param {Run[]} runs @param {number[]} units */
  topmost(runs, units) {
    for (const slotState of [SlotState.live, SlotState.garbage]) {
      for (const run of runs.filter((each) => each.state === slotState).reverse()) {
        const [first, end] = this.unitsOf(run);
        const unit = units.find((each) => each >= first && each < end);
        if (unit !== undefined) return { unit, run };
      }
    }
    return { unit: units[0], run: null };
  }

  /** @param {CanvasRenderingContext2D} pen @param {Run[]} runs @param {boolean[]} isChosen by type @param {Inks} inks */
  draw(pen, runs, isChosen, inks) {
    const paint = (/** @type {number[]} */ [first, end], /** @type {string} */ ink) => {
      pen.fillStyle = ink;
      for (let unit = first; unit < end;) {
        const count = this.gap ? 1 : Math.min(end - unit, this.columns - (unit % this.columns));
        pen.fillRect(...this.rectangleOf(unit, count));
        unit += count;
      }
    };
    paint([0, this.units], this.page.traits.moves_objects ? inks[inkOfRest(this.page)] : inks.empty);
    // Live ones last, so that a survivor of under a pixel is not painted over.
    for (const run of runs) if (run.state === SlotState.garbage) paint(this.unitsOf(run), inks.garbage);
    for (const run of runs) if (run.state === SlotState.live) paint(this.unitsOf(run), isChosen[run.type] ? inks.chosen : inks.live);
  }
}

/** What follows a live humongous object is waste; elsewhere it can still be used. @param {Page} page */
function inkOfRest(page) {
  return page.kind === "humongous" && page.live ? "waste" : "line";
}
