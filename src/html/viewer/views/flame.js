// The flame graph, with its root at the top. Choosing a frame widens it, and lights it everywhere.

const FRAME_HEIGHT = 21;
const NARROWEST_FRAME = 0.003;
const MOST_FRAMES = 1500;

class FlameView {
  uses = [...KINDS, "flame", "by", "frame", "search", "from", "to"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".flame");
    this.measure = part(this.section, ".measure", HTMLSelectElement);
    this.source = part(this.section, ".source", HTMLSelectElement);
    this.measure.onchange = () => state.set({ flame: this.measure.value, frame: "" });
    this.source.onchange = () => state.set({ by: this.source.value, frame: "" });
    this.ends = ["from", "to"].map((name) => {
      const input = part(this.section, `.${name}`, HTMLInputElement);
      input.onchange = () => state.set({ [name]: input.value });
      return input;
    });
    /** @type {{heap: Heap, inputs: string, tree: FlameNode | string} | null} */
    this.built = null;
  }

  /** Its whole width stands for this much. Side by side, both take the larger.
   * @param {Heap} heap @param {TimeFigures | null} time @param {string} measure */
  build(heap, time, measure) {
    const inputs = [measure, flameSource(heap), state.get("from"), state.get("to")].join();
    if (this.built?.heap !== heap || this.built.inputs !== inputs) this.built = { heap, inputs, tree: flameTreeOf(heap, time, measure) };
    return typeof this.built.tree === "string" ? 0 : FlameView.widened(this.built.tree).at(-1)?.value ?? 0;
  }

  /** From the root to the frame that is widened. @param {FlameNode} root */
  static widened(root) {
    const path = [root];
    for (const name of state.get("frame").split("\n").filter(Boolean)) {
      const child = [...path[path.length - 1].children.values()].find(({ frame }) => frame.name === name);
      if (!child) break;
      path.push(child);
    }
    return path;
  }

  /** @param {FlameNode[]} path @param {(value: number) => string} show @param {Map<FlameNode, number> | null} matched */
  static frameOf(path, show, matched) {
    const node = path[path.length - 1];
    const { name, kind, holder, isBound } = node.frame;
    const frame = path.slice(1).map((each) => each.frame.name).join("\n");
    const made = button(`${name} · ${isBound ? "≤ " : ""}${show(node.value)}`,
      () => state.choose(kind ? { kind, name: holder ?? name } : null, { frame, by: state.get("by") || (kind === "site" ? "sites" : kind === "holder" ? "holders" : "") }), `frame ${frame}`);
    made.title = visible(`${holder ?? name}: ${show(node.value)}, ${showShare(node.value, path[0].value)} of all`);
    made.className = kind === "type" ? "leaf" : "";
    made.dataset.value = String(node.value);
    made.style.setProperty("--share", `${matched ? (100 * (matched.get(node) ?? 0)) / node.value : 100}%`);
    return made;
  }

  /** @param {FlameNode} root @param {number} whole @param {(value: number) => string} show @param {Map<FlameNode, number> | null} matched */
  drawFrames(root, whole, show, matched) {
    const widened = FlameView.widened(root);
    const waiting = widened.map((_, depth) => ({ path: widened.slice(0, depth + 1), left: 0, width: widened[widened.length - 1].value / whole }));
    const frames = [];
    for (const { path, left, width } of waiting) {
      const made = FlameView.frameOf(path, show, matched);
      Object.assign(made.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${(path.length - 1) * FRAME_HEIGHT}px` });
      frames.push(made);
      if (path.length < widened.length || waiting.length > MOST_FRAMES) continue;
      let used = 0;
      for (const child of [...path[path.length - 1].children.values()].sort((a, b) => b.value - a.value)) {
        // Bounds may add up to more than their holder.
        const share = Math.min(child.value / whole, width - used);
        if (share >= NARROWEST_FRAME) waiting.push({ path: [...path, child], left: left + used, width: share });
        used += share;
      }
    }
    part(this.section, ".frames", HTMLElement).style.height = `${Math.max(...waiting.map(({ path }) => path.length)) * FRAME_HEIGHT}px`;
    fill(this.section, ".frames", ...frames);
  }

  /** @param {Scene} scene */
  render({ heap, time, focus, scale, measure }) {
    const tree = this.built?.tree ?? "";
    const isOfTime = measure === "time";
    const hasSource = ["live", "pinned", "native"].includes(measure);
    this.measure.value = measure;
    this.source.value = flameSource(heap);
    part(this.section, "label:has(.source)", HTMLElement).hidden = !hasSource;
    part(this.section, ".range", HTMLElement).hidden = !isOfTime || !time;
    fill(this.section, ".term", explanation(measure, Object.hasOwn(TERMS, measure) ? TERMS[measure] : ""));
    if (time) chosenSlices(time).forEach((slice, end) => Object.assign(this.ends[end], { step: time.slice_us / 1e6, value: (slice * time.slice_us) / 1e6 }));
    if (typeof tree === "string" || !tree.value) {
      part(this.section, ".frames", HTMLElement).style.height = "";
      fill(this.section, ".frames");
      return fill(this.section, ".total", typeof tree === "string" ? tree : "There is nothing in this range.");
    }
    const show = isOfTime ? (/** @type {number} */ count) => counted(count, "sample") : showBytes;
    const test = frameTest(focus, measure === "retained" || (hasSource && flameSource(heap) === "holders"), isOfTime);
    const matched = test && matchesIn(tree, test);
    const isEstimate = measure === "native" || (hasSource && flameSource(heap) === "sites" && heap.report.sites_rate !== 1);
    fill(this.section, ".total", isOfTime && time && `${describeSamples(time.report)} `, isEstimate && "The split is an estimate. ",
      matched && `${searchTest() ? "The search matches" : "What you chose covers"} ${showShare(matched.get(tree) ?? 0, tree.value)} of this graph. `,
      "Choose a frame to widen it, and the top one to go back.");
    return this.drawFrames(tree, scale.flame, show, matched);
  }
}

/** @param {TimeFigures["report"]} report */
function describeSamples({ mode, interval_us: interval, interval_faults: faults }) {
  return faults ? `Each sample stands for ${counted(faults, "page fault")}.`
    : `Each sample stands for ${(interval ?? 0) / 1000} ms of ${mode === "wall" ? "a thread's time, running or waiting" : "CPU time"}.`;
}
