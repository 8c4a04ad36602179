// Draws the pages: as single pixels from afar, then as squares, then with their slots.

const SHADES = 20;
const DIMMED = 0.12;

/** @param {string} from @param {string} to @param {number} share @returns {number[]} red, green and blue */
function blend(from, to, share) {
  return [1, 3, 5].map((at) =>
    Math.round(parseInt(from.slice(at, at + 2), 16) * (1 - share) + parseInt(to.slice(at, at + 2), 16) * share));
}

/** The colours of pages: freed, then with nothing alive, then from nearly empty to full. @param {Inks} inks */
function paletteOf(inks) {
  return [blend(inks.back, inks.back, 0), blend(inks.dead, inks.dead, 0), ...Array.from({ length: SHADES + 1 }, (_, shade) =>
    (shade < SHADES / 2 ? blend(inks.waste, inks.half, (2 * shade) / SHADES) : blend(inks.half, inks.live, (2 * shade) / SHADES - 1)))];
}

/** @param {number} fill */
function shadeOf(fill) {
  return fill < 0 ? fill - FREED : 2 + Math.round(Math.min(fill, 1) * SHADES);
}

/** @param {Camera} camera @param {Cell} cell @param {Shading} shading */
function showsSlots(camera, { page, number }, shading) {
  return camera.side >= SLOTS_FROM && page.slotsAt > 0 && !shading.isRepacked[number];
}

/** @param {Camera} camera @param {(cell: Cell, group: number, index: number) => void} visit */
function forEachInView(camera, visit) {
  const { side, columns } = camera;
  const [firstColumn, endColumn] = [Math.floor(camera.left / side), Math.min(columns, Math.ceil((camera.left + camera.width) / side))];
  camera.groups.forEach(({ cells }, group) => {
    const top = camera.topOf(group);
    for (let row = Math.max(0, Math.floor(-top / side)); top + row * side < camera.height && row * columns < cells.length; row++) {
      const end = Math.min(cells.length, row * columns + endColumn);
      for (let index = row * columns + firstColumn; index < end; index++) visit(cells[index], group, index);
    }
  });
}

/** A large heap has too many pages for a rectangle each. Where several share a pixel, a lit one wins.
 * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Shading} shading @param {Inks} inks */
function drawAsPixels(pen, camera, shading, inks) {
  const { width, height, side, columns } = camera;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const packed = (/** @type {number} */ alpha) => Uint32Array.from(paletteOf(inks), ([red, green, blue]) =>
    red | (green << 8) | (blue << 16) | (Math.round(255 * alpha) << 24));
  const [lit, dimmed] = [packed(1), packed(DIMMED)];
  const tops = camera.groups.map((_, group) => camera.topOf(group));
  forEachInView(camera, ({ number }, group, index) => {
    const left = (index % columns) * side - camera.left;
    const top = tops[group] + Math.floor(index / columns) * side;
    const right = Math.min(width, Math.max(Math.round(left) + 1, Math.round(left + side)));
    const bottom = Math.min(height, Math.max(Math.round(top) + 1, Math.round(top + side)));
    const isLit = shading.isLit[number];
    const ink = (isLit ? lit : dimmed)[shadeOf(shading.fill[number])];
    for (let y = Math.max(0, Math.round(top)); y < bottom; y++) {
      for (let at = y * width + Math.max(0, Math.round(left)); at < y * width + right; at++) if (isLit || !pixels[at]) pixels[at] = ink;
    }
  });
  const layer = new OffscreenCanvas(width, height);
  layer.getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(layer, 0, 0);
}

/** Fills the square from the bottom with live bytes, then garbage.
 * @param {CanvasRenderingContext2D} pen @param {Cell} cell @param {Box} box @param {Inks} inks */
function drawRegion(pen, { page, from }, { x, y, size }, inks) {
  const fillUpTo = (/** @type {number} */ bytes, /** @type {string} */ ink) => {
    const height = size * Math.max(0, Math.min(1, (bytes - from) / page.cellBytes));
    pen.fillStyle = inks[ink];
    pen.fillRect(x, y + size - height, size, height);
  };
  fillUpTo(page.length, inkOfRest(page));
  fillUpTo(page.liveBytes + page.garbageBytes, "garbage");
  fillUpTo(page.liveBytes, "live");
  if (state.get("order") !== "address" || size < 14 || page.kind === "free") return;
  pen.fillStyle = inks.back;
  pen.fillRect(x, y, 11, 12);
  pen.fillStyle = inks.chosen;
  pen.fillText(from ? "+" : page.kind[0].toUpperCase(), x + 1, y + 10);
}

/** @param {CanvasRenderingContext2D} pen @param {Heap} heap @param {Camera} camera @param {Shading} shading */
function drawPages(pen, heap, camera, shading) {
  const inks = Object.fromEntries(["live", "waste", "half", "garbage", "empty", "dead", "chosen", "back", "faint", "line"]
    .map((name) => [name, colour(name)]));
  const palette = paletteOf(inks).map((channels) => `rgb(${channels})`);
  pen.font = "12px system-ui, sans-serif";
  if (camera.side < 4 && !allMove(heap.report)) {
    drawAsPixels(pen, camera, shading, inks);
  } else {
    let ink = "";
    forEachInView(camera, (cell, group, index) => {
      const box = camera.boxOf({ group, index });
      pen.globalAlpha = shading.isLit[cell.number] ? 1 : DIMMED;
      if (showsSlots(camera, cell, shading)) {
        new SlotGrid(cell, box).draw(pen, runsOf(heap, cell.page), shading.types, inks);
        ink = "";
      } else if (cell.page.traits.moves_objects) {
        drawRegion(pen, cell, box, inks);
        ink = "";
      } else {
        const shade = palette[shadeOf(shading.fill[cell.number])];
        if (shade !== ink) pen.fillStyle = ink = shade;
        pen.fillRect(box.x, box.y, box.size, box.size);
      }
    });
  }
  pen.globalAlpha = 1;
  pen.fillStyle = inks.faint;
  camera.groups.forEach(({ title, cells }, group) => pen.fillText(`${title} · ${showCount(cells.length)}`, 4, camera.topOf(group) - 6));
}

/** Two rings, so that one shows on any colour. @param {CanvasRenderingContext2D} pen @param {number[]} rectangle */
function drawMark(pen, [x, y, width, height]) {
  pen.lineWidth = 2;
  for (const [ink, margin] of Object.entries({ back: 3, mark: 1 })) {
    pen.strokeStyle = colour(ink);
    pen.strokeRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  }
}
