// The parts of RSS, with the share of what is chosen.

/** The flame graph that goes with a part. @type {Record<string, string>} */
const MEASURE_OF_PART = { live: "live", large: "live", waste: "pinned", garbage: "garbage", malloc_used: "native", mapped: "native" };

/** The chosen objects' bytes in each part, where that is known. @param {Focus} focus @returns {Record<string, number | undefined>} */
function chosenParts(focus) {
  const { report } = focus.heap;
  const usage = focus.usage() || null;
  if (!focus.types) return {};
  const owners = focus.choice?.kind === "type" || focus.choice?.kind === "owner" ? report.native?.owners : [];
  // The report does not say how a type's bytes divide between small objects and big ones.
  const isBig = usage && usage.live_bytes > (report.ledger?.parts.live ?? 0);
  return {
    [isBig ? "large" : "live"]: usage?.live_bytes,
    waste: usage?.pinned_bytes,
    garbage: report.types.find(({ name }) => focus.is("type", name))?.garbage_bytes,
    malloc_used: owners?.filter((row) => focus.coversNative(row)).reduce((sum, row) => sum + row.bytes, 0),
  };
}

class LedgerView {
  uses = KINDS;

  /** @param {Panel} panel */
  constructor(panel) {
    this.section = panel.section(".ledger");
    part(this.section, "h3", HTMLElement).append(explanation("RSS"));
  }

  /** @param {Scene} scene */
  render({ capture, heap, focus, scale }) {
    const { ledger } = heap.report;
    this.section.hidden = !ledger;
    if (!ledger) return;
    const chosen = chosenParts(focus);
    const rowOf = (/** @type {string} */ key, /** @type {string} */ figure, /** @type {number} */ bytes) => {
      const label = capture.labels[key] ?? key;
      const name = chooser({ kind: "part", name: key }, label);
      name.onclick = () => state.toggle({ kind: "part", name: key }, MEASURE_OF_PART[key] ? { flame: MEASURE_OF_PART[key], frame: "" } : {});
      const [bar, share] = [element("div", "bar"), element("div", "share")];
      bar.style.width = `${(100 * bytes) / scale.part}%`;
      bar.style.background = `var(--${inkOfPart(key)})`;
      share.style.width = `${bytes && Math.min(100, (100 * (chosen[key] ?? 0)) / bytes)}%`;
      bar.append(share);
      const row = element("tr", focus.is("part", key) ? "lit" : "",
        element("td", "name", name, explanation(label, PART_MEANINGS[key] ?? "")), element("td", "", figure), element("td", "", bar));
      Object.assign(row.dataset, { key, bytes });
      return row;
    };
    fill(this.section, "tbody",
      ...Object.entries(ledger.parts).filter(([, bytes]) => bytes)
        .map(([key, bytes]) => rowOf(key, (ledger.estimated.includes(key) ? "~" : "") + showBytes(bytes), bytes)),
      ...ledger.unknown.map((key) => rowOf(key, "unknown", 0)));
    fill(this.section, "p", ledger.estimated.some((key) => ledger.parts[key]) && "~ marks an estimate. ",
      focus.types && "The shaded start of each bar is roughly the share of what you chose.");
  }
}
