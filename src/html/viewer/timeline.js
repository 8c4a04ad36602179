// RSS, live bytes and waste over time, with the collections, and a slider through the snapshots.

/** @param {PackedCapture} capture @param {HeapReport} report of the snapshot on view */
function seriesOf(capture, report) {
  const at = (/** @type {{time_us: number}} */ point, /** @type {number | undefined} */ bytes) =>
    (bytes === undefined ? [] : [{ x: point.time_us / 1e6, y: bytes }]);
  const line = (/** @type {string} */ label, /** @type {"rss" | "live_bytes" | "waste_bytes" | "malloc_bytes"} */ key,
    /** @type {string} */ ink) => ({
    label, showLine: true, borderColor: colour(ink), backgroundColor: colour(ink),
    data: capture.points.flatMap((point) => at(point, point[key])),
    pointRadius: capture.points.filter((point) => point[key] !== undefined)
      .map(({ index }) => (index === report.snapshot.index ? 7 : 2)),
  });
  const collections = {
    label: "collections", pointStyle: "line", rotation: 90, pointRadius: 7,
    borderColor: colour("faint"), data: capture.collections.flatMap((collection) => at(collection, 0)),
  };
  return [line("RSS", "rss", "dead"), line("live", "live_bytes", "live"),
    line(report.regions ? "resident waste" : "waste", "waste_bytes", "waste"),
    ...(capture.points.some((point) => point.malloc_bytes) ? [line("malloc", "malloc_bytes", "chosen")] : []),
    ...(capture.collections.length ? [collections] : [])];
}

/** @param {HTMLElement} section @param {PackedCapture} capture @param {HeapReport} report */
function showTimeline(section, capture, report) {
  const shown = report.snapshot.index;
  section.hidden = capture.points.length < 2 && !capture.collections.length;
  if (section.hidden) return;
  const slider = part(section, "input", HTMLInputElement);
  slider.max = String(capture.snapshots.length - 1);
  slider.value = String(capture.snapshots.findIndex(({ index }) => index === shown));
  part(section, "output", HTMLOutputElement).value = String(shown);
  const canvas = part(section, "canvas", HTMLCanvasElement);
  const grid = { color: colour("line") };
  Chart.getChart(canvas)?.destroy();
  Chart.defaults.color = colour("faint");
  new Chart(canvas, {
    type: "scatter",
    data: { datasets: seriesOf(capture, report) },
    options: {
      animation: false, maintainAspectRatio: false,
      scales: {
        x: { grid, title: { display: true, text: "seconds" } },
        y: { grid, beginAtZero: true, ticks: { callback: (bytes) => showBytes(Number(bytes)) } },
      },
      plugins: { tooltip: { callbacks: {
        label: ({ dataset, parsed }) => `${dataset.label} at ${parsed.x.toFixed(2)} s${parsed.y ? `: ${showBytes(parsed.y)}` : ""}`,
      } } },
    },
  });
}
