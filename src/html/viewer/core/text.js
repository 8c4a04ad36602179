// Figures and names as people read them.

/** @param {number} bytes */
function showBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let unit = 0;
  for (; bytes >= 1024 && unit < units.length - 1; unit++) bytes /= 1024;
  return `${bytes.toFixed(unit && bytes < 9.95 ? 1 : 0)} ${units[unit]}`;
}

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/** @param {number} count */
function showCount(count) {
  return COUNT_FORMAT.format(count);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${showCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} part @param {number} whole */
function showShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return part && percent < 1 ? "<1%" : `${Math.round(percent)}%`;
}

/** @param {number} microseconds */
function showSeconds(microseconds) {
  return `${(microseconds / 1e6).toFixed(microseconds < 1e7 ? 2 : 1)} s`;
}

/** @param {(size: number) => string} show @returns {(change: number) => string} */
function signed(show) {
  return (change) => (change > 0 ? "+" : change < 0 ? "−" : "") + show(Math.abs(change));
}

/** As a flame graph names a frame. @param {Place} site */
function showSite(site) {
  const place = site.file && site.line ? `${site.file.split("/").pop()}:${site.line} in ` : "";
  return place + (site.function || "(unknown)");
}

/** Spells out what would hide or reorder the text around it. @param {string} text */
function visible(text) {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (letter) => `\\x${letter.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
