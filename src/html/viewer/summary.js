// The verdict and the ledger.

/** @param {Finding} verdict */
function adviceOf(verdict) {
  const gain = verdict.reclaimable_bytes && `That would free about ${showBytes(verdict.reclaimable_bytes)}.`;
  return [
    verdict.holder && `Held by ${verdict.holder}` + (verdict.site ? `, allocated at ${showSite(verdict.site)}.` : "."),
    !verdict.holder && verdict.site && `Allocated at ${showSite(verdict.site)}.`,
    [verdict.evidence, verdict.advice, gain].filter(Boolean).join(" "),
    ...(verdict.next ?? []).map((finding) => `Also: ${finding.summary}`),
  ];
}

/** @param {HTMLElement} panel @param {PackedCapture} capture @param {Heap} heap */
function showVerdict(panel, capture, heap) {
  const { runtime, pid, snapshot, ledger, verdict, peak, warnings } = heap.report;
  part(panel, ".heading", HTMLElement).textContent = visible([
    capture.name, `${runtime.name} ${runtime.version ?? ""}`, pid && `pid ${pid}`,
    `snapshot ${snapshot.index}, at ${snapshot.trigger}`, !snapshot.exact && "not exact",
    ledger && `RSS ${showBytes(ledger.rss)}`,
  ].filter(Boolean).join(" · "));
  part(panel, ".verdict", HTMLElement).textContent = visible(verdict.summary);
  const lines = [...adviceOf(verdict), peak && `Near the peak: ${peak.verdict.summary}`];
  part(panel, ".advice", HTMLElement).replaceChildren(
    ...lines.flatMap((line) => (line ? [element("p", "", line)] : [])));
  part(panel, ".notes", HTMLElement).replaceChildren(
    ...[...(warnings ?? []), ...capture.notes, ...heap.notes].map((note) => element("li", "", note)));
}

/** @param {HTMLElement} section @param {Heap} heap */
function showLedger(section, heap) {
  const { ledger } = heap.report;
  section.hidden = !ledger;
  if (!ledger) return;
  const largest = Math.max(...Object.values(ledger.parts));
  const row = (/** @type {string} */ key, /** @type {string} */ figure, /** @type {number} */ bytes) => {
    const bar = element("div", ["live", "large", "waste"].includes(key) ? `bar ${key}` : "bar");
    bar.style.width = `${(100 * bytes) / largest}%`;
    const made = element("tr", "", element("td", "", heap.labels[key]), element("td", "", figure),
      element("td", "", bar));
    Object.assign(made.dataset, { key, bytes });
    if (figure.startsWith("~")) made.title = "An estimate";
    return made;
  };
  part(section, "tbody", HTMLElement).replaceChildren(
    ...Object.entries(ledger.parts).filter(([, bytes]) => bytes).map(([key, bytes]) =>
      row(key, (ledger.estimated.includes(key) ? "~" : "") + showBytes(bytes), bytes)),
    ...ledger.unknown.map((key) => row(key, "unknown", 0)));
}
