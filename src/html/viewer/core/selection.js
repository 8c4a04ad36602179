// What a choice or a search means in one snapshot. Every view asks here, so they agree.

/** Whether a path is that one, or goes on from it. @param {string} start @param {string} path */
function startsPath(start, path) {
  const isInWord = (/** @type {string} */ letter) => /[\p{L}\p{N}_]/u.test(letter);
  return path.startsWith(start) &&
    (path.length === start.length || !isInWord(start[start.length - 1]) || !isInWord(path[start.length]));
}

/** Null if nothing is searched for. A name matches if it has every word. */
function searchTest() {
  const words = state.get("search").toLowerCase().split(/\s+/).filter(Boolean);
  return words.length ? (/** @type {string} */ name) => words.every((word) => name.toLowerCase().includes(word)) : null;
}

/** @param {Usage[]} rows @returns {Usage} */
function sumOf(rows) {
  const total = (/** @type {"live" | "live_bytes" | "pinned_bytes"} */ key) => rows.reduce((sum, row) => sum + row[key], 0);
  return rows.length === 1 ? rows[0] : { live: total("live"), live_bytes: total("live_bytes"), pinned_bytes: total("pinned_bytes") };
}

/** @param {RetainedRow[] | undefined} rows @returns {RetainedRow[]} */
function allRetained(rows) {
  return (rows ?? []).flatMap((row) => [row, ...allRetained(row.children)]);
}

class Focus {
  /** @param {Heap} heap @param {Choice | null} choice */
  constructor(heap, choice) {
    this.heap = heap;
    this.choice = choice;
    const { kind, name = "" } = choice ?? {};
    /** The paths of the chosen holder, and of all below it. */
    this.paths = new Set(kind !== "holder" ? [] : heap.holders
      .filter(({ path, in_tree: inTree }) => startsPath(name, path) || startsPath(name, inTree ?? ""))
      .map(({ path }) => path));
    /** The chosen objects by type, or null if the choice is not one of objects. @type {Map<string, Usage> | null} */
    this.types = choice && choice.kind !== "part" ? this.findTypes(choice) : null;
  }

  /** @param {Choice} choice */
  findTypes({ kind, name }) {
    /** @type {Map<string, Usage>} */
    const found = new Map();
    const callees = kind === "site" ? this.typesBelow(name) : null;
    for (const type of this.heap.report.types) {
      /** @type {Usage[]} */
      const rows = (kind === "holder" ? type.holders?.filter(({ path }) => this.paths.has(path))
        : kind === "site" ? type.sites?.filter((site) => showSite(site) === name)
          : type.name === name ? [type] : []) ?? [];
      if (rows.length || callees?.has(type.name)) found.set(type.name, sumOf(rows));
    }
    return found;
  }

  /** The types that are made by that line, or by what it calls. @param {string} line */
  typesBelow(line) {
    const { frames, flames } = this.heap;
    const isLine = frames.map(({ name }) => name === line);
    return new Set(flames.live?.sites?.filter((stack) => stack.some((frame, depth) => depth && isLine[frame]))
      .map((stack) => frames[stack[stack.length - 1]].name));
  }

  /** The figures of all that is chosen, if it has any objects. */
  usage() {
    const { report } = this.heap;
    const rows = [...this.types?.values() ?? []];
    const holders = this.choice?.kind === "holder" ? report.holders?.flatMap((root) => [root, ...root.paths]) : [];
    const whole = holders?.find(({ path }) => path === this.choice?.name);
    const sum = sumOf(rows);
    // A single row knows what packing it would free, which a sum does not.
    return whole && whole.live_bytes >= sum.live_bytes ? whole : sum.live_bytes || this.choice?.kind === "type" ? rows.length && sum : null;
  }

  /** @param {Kind} kind @param {string} name */
  is(kind, name) {
    return this.choice?.kind === kind && this.choice.name === name;
  }

  /** @param {NativeOwner | MappingRow} row */
  coversNative(row) {
    const { kind, name = "" } = this.choice ?? {};
    if (kind === "holder") return Boolean(row.holders?.some(({ path }) => startsPath(name, path) || this.paths.has(path)));
    if (kind === "site") return Boolean(row.sites?.some((site) => showSite(site) === name));
    if (kind === "part") return name === ("rss" in row ? PART_OF_MAPPING[row.kind] ?? row.kind : "malloc_used");
    return row.name === name || ("owner" in row && row.owner === name);
  }

  /** One line about it. @param {PackedCapture} capture */
  describe(capture) {
    const { report } = this.heap;
    if (!this.choice) return "";
    const { kind, name } = this.choice;
    const part = report.ledger?.parts[name];
    if (kind === "part") return part === undefined ? `${capture.labels[name] ?? name} is not known in this snapshot.` : showBytes(part);
    const usage = this.usage();
    const garbage = report.types.find((type) => kind === "type" && type.name === name)?.garbage_bytes;
    const retained = allRetained(report.retained).find(({ path }) => kind === "holder" && path === name)?.retained_bytes;
    const native = report.native?.owners?.filter((row) => kind !== "site" && kind !== "holder" && this.coversNative(row))
      .reduce((sum, row) => sum + row.bytes, 0);
    const figures = [
      usage && `${showCount(usage.live)} live, ${showBytes(usage.live_bytes)}`,
      usage && usage.pinned_bytes && `pinning ${showBytes(usage.pinned_bytes)}`,
      garbage && `${showBytes(garbage)} of garbage`, retained && `retaining ${showBytes(retained)}`,
      native && `about ${showBytes(native)} in malloc`].filter(Boolean).join(", ");
    if (figures) return (kind === "site" && report.sites_rate !== 1 ? "about " : "") + figures;
    if (kind === "holder" && !report.holders) return "No holders were recorded in this snapshot.";
    if (kind === "site") return report.sites ? "This line makes no live objects itself." : "No sites were recorded in this snapshot.";
    return [...report.native?.owners ?? [], ...report.mappings ?? []].some((row) => this.coversNative(row)) ? "" : "Not in this snapshot.";
  }
}

/** @type {Record<string, string>} */
const PART_OF_MAPPING = { library: "files", file: "mapped", shared: "mapped" };
