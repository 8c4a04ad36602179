// The mouse, touch and keys on the page map.

/** @param {PageMap} map @param {number} step */
function moveCursor(map, step) {
  const { cursor, groups } = map;
  cursor.index += step;
  if (cursor.index < 0 && cursor.group > 0) cursor.index = groups[--cursor.group].cells.length - 1;
  if (cursor.index >= groups[cursor.group].cells.length && cursor.group < groups.length - 1) {
    cursor.group++;
    cursor.index = 0;
  }
  cursor.index = Math.max(0, Math.min(cursor.index, groups[cursor.group].cells.length - 1));
  cursor.unit = 0;
}

/** Whether the key is one of the map's. @param {PageMap} map @param {KeyboardEvent} event */
function pressKey(map, event) {
  const cell = map.cellAtCursor();
  if (!cell || event.ctrlKey || event.metaKey || event.altKey) return false;
  const grid = gridOf(cell.page);
  const row = event.shiftKey ? grid.columns : map.columns;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
  const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
  if (step === undefined && factor === undefined) return false;
  map.cursor.shown = true;
  if (step && event.shiftKey) map.cursor.unit = Math.max(0, Math.min(map.cursor.unit + step, grid.units - 1));
  else if (step) moveCursor(map, step);
  map.zoom(factor ?? 1);
  map.describe();
  return true;
}

/** @param {PageMap} map @param {HTMLElement} section */
function steerPageMap(map, section) {
  const { canvas } = map;
  part(section, ".zoom-in", HTMLElement).onclick = () => map.zoom(2);
  part(section, ".zoom-out", HTMLElement).onclick = () => map.zoom(0.5);
  part(section, ".zoom-all", HTMLElement).onclick = () => map.zoom(0);
  canvas.ondblclick = (event) => map.zoom(event.shiftKey ? 1 / 3 : 3);
  canvas.onkeydown = (event) => !pressKey(map, event);
  canvas.onpointerdown = (event) => map.pointAt(event.offsetX, event.offsetY);
  canvas.onpointermove = (event) => {
    if (!event.buttons) return map.pointAt(event.offsetX, event.offsetY);
    map.scroll -= event.movementY;
    return map.redraw();
  };
  canvas.addEventListener("wheel", (event) => {
    const before = map.scroll;
    if (event.ctrlKey) {
      map.zoom(event.deltaY < 0 ? 1.25 : 0.8);
    } else if (map.height > canvas.clientHeight) {
      map.scroll += event.deltaY;
      map.redraw();
    }
    if (event.ctrlKey || map.scroll !== before) event.preventDefault();
  }, { passive: false });
}
