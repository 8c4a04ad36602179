// Memory over time. A click opens a snapshot, and a drag chooses a range of the samples of time.

class TimelineView {
  uses = [...KINDS, "stack", "from", "to"];

  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.section = panel.section(".timeline");
    this.canvas = part(this.section, "canvas", HTMLCanvasElement);
    this.stack = part(this.section, "select", HTMLSelectElement);
    this.stack.onchange = () => state.set({ stack: this.stack.value });
    let start = NaN;
    this.canvas.onpointerdown = ({ offsetX }) => { start = offsetX; };
    this.canvas.onpointerup = ({ offsetX }) => this.release(start, offsetX);
    /** What the chart was drawn from. */
    this.drawn = "";
  }

  /** @param {number} start @param {number} end both in pixels */
  release(start, end) {
    const [from, to] = [start, end].map((x) => Math.max(0, Chart.getChart(this.canvas)?.scales.x.getValueForPixel(x) ?? 0)).sort((a, b) => a - b);
    const { capture } = this.panel;
    if (Math.abs(end - start) > 2 * LEAST_DRAG && capture.time) return state.set({ flame: "time", frame: "", from: from.toFixed(2), to: to.toFixed(2) });
    const distance = (/** @type {Moment} */ { point }) => Math.abs(point.time_us / 1e6 - to);
    const [nearest] = capture.moments.filter(({ point }) => capture.snapshots.some(({ index }) => index === point.index))
      .sort((a, b) => distance(a) - distance(b));
    return this.panel.open(String(nearest.point.index));
  }

  /** Marks the snapshots, the collections, and the chosen range. @param {Scene} scene @returns {import("chart.js").Plugin} */
  static marks({ capture, heap }) {
    return {
      id: "marks",
      afterDatasetsDraw({ ctx: pen, chartArea: { top, bottom, left, right }, scales }) {
        const xOf = (/** @type {number} */ seconds) => Math.max(left, Math.min(right, scales.x.getPixelForValue(seconds)));
        pen.save();
        pen.fillStyle = colour("faint");
        for (const time of capture.collections) pen.fillRect(xOf(time / 1e6), bottom - 6, 1, 6);
        pen.fillStyle = colour("text");
        for (const { point } of capture.moments.filter((each) => capture.snapshots.some(({ index }) => index === each.point.index))) {
          const isOpen = point.index === heap.report.snapshot.index;
          pen.globalAlpha = isOpen ? 1 : 0.25;
          pen.fillRect(xOf(point.time_us / 1e6) - 1, top, isOpen ? 2 : 1, bottom - top);
        }
        const [from, to] = [xOf(Number(state.get("from"))), state.get("to") ? xOf(Number(state.get("to"))) : right];
        pen.globalAlpha = 0.15;
        if (state.get("from") || state.get("to")) pen.fillRect(from, top, to - from, bottom - top);
        pen.restore();
      },
    };
  }

  /** @param {Scene} scene @param {Moment[]} moments @param {Series[]} series */
  drawChart(scene, moments, series) {
    const { time, scale } = scene;
    const hasChoice = series.some(({ isChosen }) => isChosen);
    const step = roundStep(scale.bytes);
    const grid = { color: colour("line") };
    const areas = series.map(({ label, ink, bytes, isChosen }, rank) => ({
      label: visible(label), stack: "all", fill: rank ? "-1" : "origin", borderWidth: 1, pointRadius: moments.length > 1 ? 0 : 4,
      borderColor: colour(ink), backgroundColor: colour(ink) + (hasChoice && !isChosen ? "33" : "dd"),
      data: bytes.map((y, place) => ({ x: moments[place].point.time_us / 1e6, y })),
    }));
    const rss = {
      label: "RSS", stack: "rss", order: -1, borderColor: colour("text"), borderWidth: 1.5, pointRadius: 0,
      data: time && stackedBy() === "part" ? time.rss.map(([x, y]) => ({ x: x / 1e6, y })) : [],
    };
    Chart.getChart(this.canvas)?.destroy();
    Chart.defaults.color = colour("faint");
    new Chart(this.canvas, {
      type: "line",
      data: { datasets: [...areas, rss] },
      plugins: [TimelineView.marks(scene)],
      options: {
        animation: false, maintainAspectRatio: false, interaction: { mode: "nearest", axis: "x", intersect: false },
        scales: {
          x: { type: "linear", grid, min: 0, suggestedMax: scale.time_us / 1e6, ticks: { maxTicksLimit: 9, maxRotation: 0, callback: (seconds) => `${Number(Number(seconds).toFixed(3))} s` } },
          y: { grid, stacked: true, min: 0, max: Math.ceil(scale.bytes / step) * step, ticks: { stepSize: step, callback: (bytes) => showBytes(Number(bytes)) } },
        },
        plugins: {
          legend: { display: false },
          tooltip: { callbacks: {
            title: ([first]) => showSeconds(first.parsed.x * 1e6),
            label: ({ dataset, parsed }) => `${dataset.label}: ${showBytes(parsed.y)}`,
          } },
        },
      },
    });
  }

  /** @param {Scene} scene */
  render(scene) {
    const { capture, heap, time, scale } = scene;
    this.section.hidden = capture.moments.length < 2 && !capture.collections.length && !time;
    if (this.section.hidden) return;
    const { moments, series } = seriesOf(capture);
    this.stack.value = stackedBy();
    fill(this.section, ".growing", ...(capture.growing ?? []).map(describeGrowth),
      capture.growing?.length === 0 && element("p", "", "No type grows steadily."));
    fill(this.section, ".legend", ...series.map(({ choice, label, ink }) => element("span", "", swatch(ink), choice ? chooser(choice, label) : label)));
    fill(this.section, ".hint", moments.length ? "Click to open the nearest snapshot. " : `No snapshot has ${stackedBy()}s. `,
      time && "Drag to choose a range of the sampled time. ", capture.collections.length && "The ticks at the bottom are collections.");
    const inputs = JSON.stringify([series, scale.bytes, scale.time_us, heap.report.snapshot.index, state.get("from"), state.get("to"), colour("text")]);
    if (inputs !== this.drawn) this.drawChart(scene, moments, series);
    this.drawn = inputs;
  }
}
