// A flame graph of pinned bytes (live ones if objects move), with its root at the top. Choosing a frame widens it.

const FRAME_HEIGHT = 21;
const NARROWEST_FRAME = 0.003;

/** @param {{frames: string[]}} heap @param {FlameStack[]} stacks */
function treeOf(heap, stacks) {
  /** @type {FlameNode} */
  const root = { name: "all", bytes: 0, children: new Map() };
  for (const [bytes, ...frames] of stacks) {
    let node = root;
    root.bytes += bytes;
    for (const frame of frames) {
      const child = node.children.get(frame) ?? { name: heap.frames[frame], bytes: 0, children: new Map() };
      node.children.set(frame, child);
      child.bytes += bytes;
      node = child;
    }
  }
  return root;
}

/** @param {HTMLElement} area @param {FlameNode[]} path from the root to the widened frame */
function drawFlame(area, path, show = showBytes) {
  const widened = path[path.length - 1];
  const waiting = path.map((_, depth) => ({ path: path.slice(0, depth + 1), left: 0, width: 1 }));
  let depth = 0;
  const frames = [];
  for (const frame of waiting) {
    const node = frame.path[frame.path.length - 1];
    const made = button(`${node.name} · ${show(node.bytes)}`, () => drawFlame(area, frame.path, show));
    made.className = node.children.size ? "" : "leaf";
    made.dataset.bytes = String(node.bytes);
    Object.assign(made.style, {
      left: `${100 * frame.left}%`, width: `${100 * frame.width}%`, top: `${(frame.path.length - 1) * FRAME_HEIGHT}px`,
    });
    frames.push(made);
    depth = Math.max(depth, frame.path.length);
    if (frame.path.length < path.length) continue;
    let left = frame.left;
    for (const child of [...node.children.values()].sort((a, b) => b.bytes - a.bytes)) {
      const width = child.bytes / widened.bytes;
      if (width >= NARROWEST_FRAME) waiting.push({ path: [...frame.path, child], left, width });
      left += width;
    }
  }
  const hadFocus = area.contains(document.activeElement);
  area.style.height = `${depth * FRAME_HEIGHT}px`;
  area.replaceChildren(...frames);
  if (hadFocus) frames[path.length - 1].focus();
}

/** @param {HTMLElement} section @param {Heap} heap */
function showFlame(section, heap) {
  const by = choices.get("flame") === "sites" ? "sites" : "holders";
  const area = part(section, ".frames", HTMLElement);
  part(section, "select", HTMLSelectElement).value = by;
  part(section, "h3", HTMLElement).textContent = allMove(heap.report) ? "Live bytes" : "Pinned bytes";
  const stacks = heap.flames[by];
  area.style.height = "";
  if (stacks) drawFlame(area, [treeOf(heap, stacks)]);
  else area.textContent = `This snapshot has no ${by}.${by === "sites" ? " Record them with --sites." : ""}`;
}
