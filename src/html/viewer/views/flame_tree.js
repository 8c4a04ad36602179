// The trees that the flame graph draws.

/** @param {FlameFrame} frame @returns {FlameNode} */
function nodeOf(frame) {
  return { frame, value: 0, children: new Map() };
}

/** @param {FlameFrame[]} frames @param {Iterable<[number, number[]]>} stacks each a value, and its frames from the outermost */
function treeOf(frames, stacks) {
  const root = nodeOf({ name: "all" });
  for (const [value, stack] of stacks) {
    let node = root;
    root.value += value;
    for (const number of stack) {
      if (!node.children.has(number)) node.children.set(number, nodeOf(frames[number]));
      node = node.children.get(number) ?? node;
      node.value += value;
    }
  }
  return root;
}

/** @param {RetainedRow} row @param {string} parent its path @returns {FlameNode} */
function retainedNodeOf(row, parent) {
  return {
    frame: { name: row.path.slice(parent.length).replace(/^, /, ""), kind: "holder", holder: row.path, type: row.type, isBound: row.retained_bytes === undefined },
    value: retainedBytesOf(row), children: new Map(row.children?.map((child, rank) => [rank, retainedNodeOf(child, row.path)])),
  };
}

/** In slices of the run, of which the second is just past the range. @param {TimeFigures} time */
function chosenSlices({ slice_us: slice, report }) {
  const edge = (/** @type {string} */ name, /** @type {number} */ usual) =>
    (state.get(name) && Number.isFinite(Number(state.get(name))) ? Math.round((Number(state.get(name)) * 1e6) / slice) : usual);
  return [edge("from", 0), edge("to", Math.floor(report.to_us / slice) + 2)];
}

/** @param {TimeFigures} time */
function timeTreeOf(time) {
  const [first, end] = chosenSlices(time);
  const counts = time.stacks.map(() => 0);
  for (const [slice, stack, count] of time.cells) if (slice >= first && slice < end) counts[stack] += count;
  return treeOf(time.frames, counts.flatMap((count, stack) => (count ? [/** @type {[number, number[]]} */ ([count, time.stacks[stack]])] : [])));
}

/** What the state asks for, or else what says most here. @param {Heap} heap @param {TimeFigures | null} time */
function chosenMeasure({ report, pages }, time) {
  const usual = time && report.verdict.cause === "healthy" ? "time" : !pages.length || ["native", "mapped"].includes(report.verdict.cause) ? "native"
    : report.verdict.cause === "garbage" ? "garbage" : ["fragmentation", "humongous"].includes(report.verdict.cause) ? "pinned" : "live";
  return state.get("flame") || usual;
}

/** A tree, or a sentence that says why there is none. @param {Heap} heap @param {TimeFigures | null} time @param {string} measure */
function flameTreeOf(heap, time, measure) {
  const { retained } = heap.report;
  if (measure === "time") return time ? timeTreeOf(time) : "This capture has no samples of time. Record them with --time.";
  if (measure === "retained") {
    if (!retained) return "No holders were recorded in this snapshot.";
    const children = new Map(retained.map((row, rank) => [rank, retainedNodeOf(row, "")]));
    return { frame: { name: "all" }, value: retained.reduce((sum, row) => sum + retainedBytesOf(row), 0), children };
  }
  const flames = Object.hasOwn(heap.flames, measure) ? heap.flames[measure] : undefined;
  if (!flames) return measure === "native" ? "This snapshot has no owners of native memory." : "There is no such flame graph.";
  const stacks = measure === "garbage" ? flames.holders : flames[flameSource(heap)];
  if (!stacks) return "No sites were recorded. To see the lines that allocate, run with --sites.";
  return !stacks.length ? `This snapshot has no ${measure} bytes.` : treeOf(heap.frames, stacks.map(([value, ...stack]) => [value, stack]));
}

/** @param {Heap} heap @returns {"holders" | "sites"} */
function flameSource({ report }) {
  const wanted = state.get("by") || (state.get("site") || !report.holders?.length ? "sites" : "holders");
  return wanted === "sites" && (report.sites || state.get("by")) ? "sites" : "holders";
}

/**
 * How much of each node is at, or below, a frame that passes the test.
 * @param {FlameNode} root @param {(frame: FlameFrame) => boolean} test
 */
function matchesIn(root, test) {
  /** @type {Map<FlameNode, number>} */
  const matched = new Map();
  const visit = (/** @type {FlameNode} */ node, /** @type {boolean} */ isWithin) => {
    const passes = isWithin || (node !== root && test(node.frame));
    let below = 0;
    for (const child of node.children.values()) below += visit(child, passes);
    matched.set(node, passes ? node.value : Math.min(below, node.value));
    return matched.get(node) ?? 0;
  };
  visit(root, false);
  return matched;
}

/** The frames that the search or the choice lights, or null for all. @param {Focus} focus @param {boolean} isByHolder @param {boolean} isOfTime */
function frameTest(focus, isByHolder, isOfTime) {
  const search = searchTest();
  const { choice, types } = focus;
  if (search) return (/** @type {FlameFrame} */ { name, holder }) => search(holder ?? name);
  if (!choice || !types || (isOfTime && choice.kind !== "site")) return null;
  if (choice.kind === "holder" && isByHolder) {
    return (/** @type {FlameFrame} */ { holder }) => holder !== undefined && (startsPath(choice.name, holder) || focus.paths.has(holder));
  }
  if (choice.kind === "site" && !isByHolder) return (/** @type {FlameFrame} */ { name }) => name === choice.name;
  return (/** @type {FlameFrame} */ { name, kind, type }) => (kind === "type" ? name === choice.name || types.has(name) : types.has(type ?? ""));
}
