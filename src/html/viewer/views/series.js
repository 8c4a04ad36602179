// What the timeline stacks: the parts of RSS, or the live bytes of types or of holders.

const MOST_SERIES = 7;
const SERIES_INKS = ["live", "waste", "green", "purple", "garbage", "sky", "yellow"];

/** @param {string} key */
function inkOfPart(key) {
  return { live: "live", large: "sky", waste: "waste", garbage: "garbage", malloc_used: "green", malloc_free: "yellow", mapped: "purple",
    files: "half", free_pages: "empty" }[key] ?? "dead";
}

/** @returns {"part" | "type" | "holder"} */
function stackedBy() {
  const wanted = state.get("stack") || state.chosen()?.kind;
  return wanted === "type" || wanted === "holder" ? wanted : "part";
}

/** The largest, the chosen one, and the rest as one. @param {PackedCapture} capture @returns {{moments: Moment[], series: Series[]}} */
function seriesOf(capture) {
  const kind = stackedBy();
  const moments = capture.moments.filter((moment) => moment[kind]);
  const amounts = moments.map((moment) => new Map(moment[kind]));
  /** @type {Map<string, number>} */
  const highest = new Map();
  for (const [name, bytes] of amounts.flatMap((each) => [...each])) highest.set(name, Math.max(bytes, highest.get(name) ?? 0));
  const chosen = state.get(kind);
  const isChosen = (/** @type {string} */ name) => (kind === "holder" ? startsPath(name, chosen) : name === chosen);
  const least = Math.max(0, ...highest.values()) / 100;
  const shown = [...highest].filter(([name, bytes]) => name && bytes).sort((a, b) => b[1] - a[1])
    .filter(([name, bytes], rank) => (rank < MOST_SERIES - 1 && bytes > least) || isChosen(name)).map(([name]) => name);
  /** @type {Series[]} */
  const series = shown.map((name, rank) => ({
    choice: { kind, name }, label: kind === "part" ? capture.labels[name] : name, isChosen: isChosen(name),
    ink: kind === "part" ? inkOfPart(name) : SERIES_INKS[rank % SERIES_INKS.length], bytes: amounts.map((each) => each.get(name) ?? 0),
  }));
  const rest = amounts.map((each) => [...each].reduce((sum, [name, bytes]) => sum + (shown.includes(name) ? 0 : bytes), 0));
  if (rest.some(Boolean)) series.push({ choice: null, label: "the rest", isChosen: false, ink: "line", bytes: rest });
  return { moments, series };
}

/** The highest point that the chart has, and its last time. @param {PackedCapture} capture @param {TimeFigures | null} time */
function extentOf(capture, time) {
  const { moments, series } = seriesOf(capture);
  const readings = stackedBy() === "part" ? time?.rss ?? [] : [];
  return {
    bytes: Math.max(1, ...moments.map((_, place) => series.reduce((sum, { bytes }) => sum + bytes[place], 0)), ...readings.map(([, bytes]) => bytes)),
    time_us: Math.max(1, ...capture.moments.map(({ point }) => point.time_us), ...capture.collections, time?.report.to_us ?? 0),
  };
}

/** 1, 2 or 5 times a power of ten, of the unit that suits. @param {number} most bytes */
function roundStep(most) {
  const unit = 1024 ** Math.max(0, Math.floor(Math.log2(most / 2.5) / 10));
  return [0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500].map((step) => step * unit).find((step) => most / step <= 5) ?? most;
}

/** @param {Growth} growth */
function describeGrowth({ name, cause, native, holder, site, first, last }) {
  const key = cause === "leak" ? "live_bytes" : "pinned_bytes";
  return element("p", "", cause === "leak" ? "Growing like a leak: " : "Growing fragmentation: ",
    chooser({ kind: native ? "owner" : "type", name }),
    `, ${cause === "leak" ? "" : "pinning "}from ${showBytes(first[key])} to ${showBytes(last[key])}`,
    ...(holder ? [", held by ", chooser({ kind: "holder", name: holder })] : []),
    ...(site ? [", from ", chooser({ kind: "site", name: showSite(site) })] : []), ".");
}
