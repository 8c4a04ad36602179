// Where each page is on the canvas. The grid keeps its columns as it zooms, so the page under the
// pointer stays there. Drawing and pointing both ask here, so they agree to the pixel.

const TITLE_HEIGHT = 22;
const SLOTS_FROM = 48;  // pixels to a page

/** The largest side at which all pages fit. @param {Group[]} groups @param {number} width @param {number} height */
function sideForWhole(groups, width, height) {
  const heightAt = (/** @type {number} */ side) => groups.reduce(
    (sum, { cells }) => sum + TITLE_HEIGHT + Math.ceil(cells.length / Math.max(1, Math.floor(width / side))) * side, 0);
  let side = SLOTS_FROM - 1;
  while (heightAt(side) > height && side > 0.3) side = side > 4 ? side - 1 : side * 0.95;
  return side;
}

class Camera {
  /** Shows the whole heap. @param {Group[]} groups @param {number} width @param {number} height @param {number} whole */
  constructor(groups, width, height, whole) {
    this.groups = groups;
    this.width = width;
    this.height = height;
    this.whole = this.side = whole;
    this.columns = Math.max(1, Math.floor(width / whole));
    this.left = this.top = 0;
    /** How many rows are above each group, and then how many there are in all. */
    this.rows = [0];
    for (const { cells } of groups) this.rows.push(this.rows[this.rows.length - 1] + Math.ceil(cells.length / this.columns));
  }

  /** @param {number} group */
  topOf(group) {
    return (group + 1) * TITLE_HEIGHT + this.rows[group] * this.side - this.top;
  }

  /** The square that is drawn, without the gap to its neighbours. @param {Spot} spot @returns {Box} */
  boxOf({ group, index }) {
    const { side } = this;
    const gap = side >= SLOTS_FROM ? Math.min(8, Math.round(side / 14)) : side >= 4 ? 1 : 0;
    return {
      x: Math.round((index % this.columns) * side - this.left),
      y: Math.round(this.topOf(group) + Math.floor(index / this.columns) * side),
      size: side >= 4 ? Math.floor(side) - gap : Math.ceil(side),
    };
  }

  /** The cell nearest to a point, and how far across and down it the point is, in cells. @param {number} x @param {number} y */
  anchorAt(x, y) {
    const group = Math.max(0, this.groups.filter((_, each) => this.topOf(each) - TITLE_HEIGHT <= y).length - 1);
    const [across, down] = [(x + this.left) / this.side, (y - this.topOf(group)) / this.side];
    const within = (/** @type {number} */ value, /** @type {number} */ end) => Math.max(0, Math.min(Math.floor(value), end - 1));
    const row = within(down, this.rows[group + 1] - this.rows[group]);
    const index = within(row * this.columns + within(across, this.columns), this.groups[group].cells.length);
    return { group, index, across: across - (index % this.columns), down: down - Math.floor(index / this.columns) };
  }

  /** The cell that is drawn at that pixel, if any. @param {number} x @param {number} y @returns {Spot | null} */
  spotAt(x, y) {
    if (!this.groups.length) return null;
    // A square's edges are rounded, so the middle of the pixel decides.
    const { group, index, across, down } = this.anchorAt(Math.floor(x) + 0.5, Math.floor(y) + 0.5);
    return Math.min(across, down) >= 0 && Math.max(across, down) < 1 ? { group, index } : null;
  }

  /** Zooms to that side, with the anchor at that point. @param {number} side @param {Anchor} anchor @param {number} x @param {number} y */
  place(side, { group, index, across, down }, x, y) {
    this.side = Math.max(this.whole, Math.min(side, Math.max(this.width, this.height) - TITLE_HEIGHT));
    this.left = this.top = 0;
    this.panBy(x - ((index % this.columns) + across) * this.side,
      y - this.topOf(group) - (Math.floor(index / this.columns) + down) * this.side);
  }

  /** @param {number} factor @param {number} x @param {number} y */
  zoomBy(factor, x, y) {
    if (this.groups.length) this.place(this.side * factor, this.anchorAt(x, y), x, y);
  }

  /** @param {number} x @param {number} y */
  panBy(x, y) {
    const growth = this.side - this.whole;
    const rows = this.rows[this.groups.length];
    const overflow = Math.max(0, this.groups.length * TITLE_HEIGHT + rows * this.whole - this.height);
    this.left = Math.max(0, Math.min(this.left - x, this.columns * growth));
    this.top = Math.max(0, Math.min(this.top - y, rows * growth + overflow));
  }

  /** Pans until that box is in view. @param {Box} box */
  reveal({ x, y, size }) {
    const shift = (/** @type {number} */ start, /** @type {number} */ room) => Math.max(-start, Math.min(0, room - start - size));
    this.panBy(shift(x, this.width), shift(y, this.height));
  }

  /** For a link: the side, and the address in the middle. So it suits any window, and any snapshot with that page. */
  save() {
    if (this.side <= this.whole && !this.top) return "";
    const { group, index, across, down } = this.anchorAt(this.width / 2, this.height / 2);
    const { page, from } = this.groups[group].cells[index];
    return [Number(this.side.toFixed(4)), (page.address + from).toString(16), across.toFixed(4), down.toFixed(4)].join("_");
  }

  /** @param {string} saved */
  restore(saved) {
    const [side, address, across, down] = saved.split("_").map((text, place) => (place === 1 ? parseInt(text, 16) : Number(text)));
    this.side = this.whole;
    this.left = this.top = 0;
    if (!Number.isFinite(side + address + across + down) || !this.groups.length) return;
    let nearest = { group: 0, index: 0, distance: Infinity };
    this.groups.forEach(({ cells }, group) => cells.forEach(({ page, from }, index) => {
      const distance = Math.abs(page.address + from - address);
      if (distance < nearest.distance) nearest = { group, index, distance };
    }));
    this.place(side, { ...nearest, across, down }, this.width / 2, this.height / 2);
  }
}
