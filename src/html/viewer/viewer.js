// One panel of views for each capture. When the state changes, the views that use it are drawn anew.

const ROLES = ["Before", "After"];

class Panel {
  /** @param {PackedCapture} capture @param {string} role empty for a capture that stands alone */
  constructor(capture, role) {
    this.root = part(document.importNode(part(document, "#panel", HTMLTemplateElement).content, true), "article", HTMLElement);
    this.capture = capture;
    this.role = role;
    this.snapshotKey = role === ROLES[1] ? "after" : "snapshot";
    /** @type {Promise<TimeFigures | null>} */
    this.time = capture.time ? unpack(capture.time).json() : Promise.resolve(null);
    /** @type {{snapshot: PackedSnapshot, heap: Promise<Heap>} | null} */
    this.opened = null;
    /** @type {Focus | null} */
    this.focus = null;
    this.map = new PageMap(this);
    this.flame = new FlameView(this);
    /** Each with what it was last drawn from. @type {Map<View, string>} */
    this.views = new Map([
      new VerdictView(this), new LedgerView(this), new TimelineView(this), this.map, new ListView(this, "types", "Types", typesTable),
      new HolderTreeView(this), new ListView(this, "holders", "Holders", holdersTable), new ListView(this, "sites", "Sites", sitesTable),
      this.flame, new RegionsView(this), new MallocView(this), new MappingsView(this)].map((view) => [view, ""]));
    for (const section of this.root.querySelectorAll("section")) section.dataset.role = role;
  }

  /** @param {string} selector */
  section(selector) {
    return part(this.root, selector, HTMLElement);
  }

  /** The name of a choice that each panel has for itself. @param {string} name */
  keyFor(name) {
    return this.role === ROLES[1] ? `${name}-after` : name;
  }

  /** @param {string} wanted a snapshot's number, or "peak" */
  open(wanted) {
    state.set({ [this.snapshotKey]: wanted });
  }

  snapshot() {
    const { snapshots, chosen, peak } = this.capture;
    const wanted = state.get(this.snapshotKey) === "peak" ? String(peak) : state.get(this.snapshotKey);
    return snapshots.find(({ index }) => String(index) === wanted) ?? snapshots.filter(({ index }) => index === chosen)[0];
  }

  async load() {
    const snapshot = this.snapshot();
    if (this.opened?.snapshot !== snapshot) this.opened = { snapshot, heap: openHeap(snapshot) };
    const [heap, time] = await Promise.all([this.opened.heap, this.time]);
    return { capture: this.capture, heap, time };
  }

  /** @param {Heap} heap */
  focusIn(heap) {
    const choice = state.chosen();
    if (this.focus?.heap !== heap || JSON.stringify(this.focus.choice) !== JSON.stringify(choice)) this.focus = new Focus(heap, choice);
    return this.focus;
  }

  /** @param {Scene} scene */
  render(scene) {
    const { scale, heap, measure } = scene;
    const width = this.root.clientWidth;  // asked once, since it lays the page out
    for (const [view, before] of this.views) {
      const inputs = JSON.stringify([heap.report.snapshot.index, isDark(), width, view.uses.map((name) => state.get(name)),
        view === this.flame ? [scale.flame, measure] : [scale.side, scale.part, scale.bytes, scale.mallocPage]]);
      if (inputs === before) continue;
      this.views.set(view, inputs);
      view.render(scene);
      leaveOneStopIn(view.section);
    }
  }
}

/** Two captures are drawn to one scale in every chart. @param {Panel[]} panels @param {Awaited<ReturnType<Panel["load"]>>[]} loaded @returns {Scene[]} */
function scenesOf(panels, loaded) {
  const measure = chosenMeasure(loaded[0].heap, loaded[0].time);
  const extents = loaded.map(({ capture, time }) => extentOf(capture, time));
  const scale = {
    side: Math.min(...panels.map(({ map }, place) => map.layOut(loaded[place].heap))),
    flame: Math.max(...panels.map(({ flame }, place) => flame.build(loaded[place].heap, loaded[place].time, measure))),
    part: Math.max(1, ...loaded.flatMap(({ heap }) => Object.values(heap.report.ledger?.parts ?? {}))),
    mallocPage: Math.max(1, ...loaded.map(({ heap }) => heap.malloc.page_size)),
    bytes: Math.max(...extents.map(({ bytes }) => bytes)),
    time_us: Math.max(...extents.map(({ time_us: last }) => last)),
  };
  return loaded.map((each, place) => ({ ...each, focus: panels[place].focusIn(each.heap), scale, measure }));
}

function startViewer() {
  /** @type {{captures: PackedCapture[], diff?: Diff}} */
  const { captures, diff } = JSON.parse(part(document, "#captures", HTMLScriptElement).text);
  const panels = captures.map((capture, place) => new Panel(capture, captures.length > 1 ? ROLES[place] : ""));
  const main = part(document, "#panels", HTMLElement);
  document.title = visible(`pagescope: ${captures.map(({ name }) => name).join(" and ")}`);
  document.body.classList.toggle("pair", panels.length > 1);
  main.append(...panels.map(({ root }) => root));
  const header = new HeaderView(panels);
  const differences = diff && new DifferencesView(diff, panels);
  moveWithArrows();

  let latest = 0;
  state.onchange = async () => {
    const round = ++latest;
    main.ariaBusy = "true";
    const loaded = await Promise.all(panels.map((panel) => panel.load()));
    if (round !== latest) return;  // the user has moved on
    const restorePlace = keepPlace();
    document.documentElement.classList.toggle("dark", isDark());
    const scenes = scenesOf(panels, loaded);
    header.render(scenes);
    differences?.render();
    if (differences) leaveOneStopIn(differences.section);
    panels.forEach((panel, place) => panel.render(scenes[place]));
    restorePlace();
    main.ariaBusy = "false";
  };
  systemTheme.onchange = window.onresize = () => state.onchange();
  state.onchange();
}

startViewer();
