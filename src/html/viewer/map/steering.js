// The mouse, touch and keys on the page map.

const LEAST_DRAG = 4;  // pixels
const DOUBLE_CLICK_MS = 280;

/** @param {Camera} camera @param {Spot} spot @param {number} step @returns {Spot} */
function spotAfter({ groups }, { group, index }, step) {
  if (index + step < 0 && group > 0) return { group: group - 1, index: groups[group - 1].cells.length - 1 };
  if (index + step >= groups[group].cells.length && group < groups.length - 1) return { group: group + 1, index: 0 };
  return { group, index: Math.max(0, Math.min(index + step, groups[group].cells.length - 1)) };
}

/** Whether the key is one of the map's. @param {PageMap} map @param {KeyboardEvent} event */
function pressKey(map, { key, shiftKey, ctrlKey, metaKey, altKey }) {
  const { camera } = map;
  if (!camera.groups.length || ctrlKey || metaKey || altKey) return false;
  const { spot, unit } = map.target() ?? { spot: camera.anchorAt(0, TITLE_HEIGHT), unit: 0 };
  const grid = map.gridOf(spot);
  const row = shiftKey ? grid.columns : camera.columns;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[key];
  const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[key];
  if (key === "Enter") map.chooseTarget();
  if (step === undefined && factor === undefined) return key === "Enter";
  map.pointer = null;
  map.cursor = step && !shiftKey ? { spot: spotAfter(camera, spot, step), unit: 0 }
    : { spot, unit: Math.max(0, Math.min(unit + (step ?? 0), grid.units - 1)) };
  const { x, y, size } = camera.boxOf(map.cursor.spot);
  // Slots are asked for, so it zooms until they show.
  camera.zoomBy(factor ?? (shiftKey ? Math.max(1, (4 * SLOTS_FROM) / camera.side) : 1), x + size / 2, y + size / 2);
  camera.reveal(camera.boxOf(map.cursor.spot));
  map.saveCamera();
  return true;
}

/** One finger or the mouse pans, and two fingers zoom too. A click that is no drag chooses. @param {PageMap} map */
function followPointers(map) {
  const { canvas } = map;
  /** @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();
  let [dragged, choosing] = [0, 0];
  // The middle of the canvas's pixel. A pointer's events have fractions and the wheel's do not, yet both must name one page.
  const placeOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: Math.floor(clientX) - Math.round(left) + 0.5, y: Math.floor(clientY) - Math.round(top) + 0.5 };
  };
  const grip = () => {
    const [first, second = first] = pressed.values();
    return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread: Math.hypot(first.x - second.x, first.y - second.y) };
  };
  canvas.onpointerdown = (event) => {
    if (!pressed.size) dragged = 0;
    pressed.set(event.pointerId, placeOf(event));
    canvas.setPointerCapture(event.pointerId);
    map.pointAt(placeOf(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!pressed.has(event.pointerId)) return map.pointAt(placeOf(event));
    const before = grip();
    pressed.set(event.pointerId, placeOf(event));
    const now = grip();
    dragged += Math.hypot(now.x - before.x, now.y - before.y) + Math.abs(now.spread - before.spread);
    if (before.spread && now.spread) map.camera.zoomBy(now.spread / before.spread, before.x, before.y);
    map.camera.panBy(now.x - before.x, now.y - before.y);
    map.pointer = now;
    return map.saveCamera();
  };
  canvas.onclick = ({ detail }) => {
    clearTimeout(choosing);
    const choice = map.choiceAtTarget();
    if (dragged < LEAST_DRAG && detail < 2 && choice) choosing = setTimeout(() => state.toggle(choice), DOUBLE_CLICK_MS);
  };
  canvas.ondblclick = (event) => map.zoomBy(event.shiftKey ? 1 / 3 : 3, placeOf(event));
  canvas.addEventListener("wheel", (event) => {
    const { left, top } = map.camera;
    if (event.ctrlKey) map.camera.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, placeOf(event).x, placeOf(event).y);
    else map.camera.panBy(-event.deltaX, -event.deltaY);
    if (!event.ctrlKey && left === map.camera.left && top === map.camera.top) return;
    event.preventDefault();
    map.saveCamera();
  }, { passive: false });
}

/** @param {PageMap} map @param {HTMLElement} section */
function steerPageMap(map, section) {
  const order = part(section, ".order", HTMLSelectElement);
  const packed = part(section, ".packed", HTMLInputElement);
  order.onchange = () => state.set({ order: order.value });
  packed.onchange = () => state.set({ packed: packed.checked ? "1" : "" });
  for (const [name, factor] of Object.entries({ in: 2, out: 0.5, all: 0 })) {
    part(section, `.zoom-${name}`, HTMLElement).onclick = () => {
      // A small heap does not reach the middle of the canvas.
      const { camera } = map;
      map.zoomBy(factor, { x: camera.width / 2, y: Math.min(camera.height, camera.topOf(camera.groups.length)) / 2 });
    };
  }
  map.canvas.onkeydown = (event) => !pressKey(map, event);
  followPointers(map);
}
