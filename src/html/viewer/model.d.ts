// What map_page.cpp puts in the page, and what the viewer makes of it.

// `pagescope report --json`, and `diff --json`.
interface Usage { live: number; live_bytes: number; pinned_bytes: number; reclaimable_bytes?: number }
interface Place { file?: string; line?: number; function?: string }
interface HolderUsage extends Usage { path: string; root: string }
interface SiteUsage extends Usage, Place { types?: { name: string }[] }
interface TypeUsage extends Usage {
  name: string; pages: number; garbage_bytes?: number; holders?: HolderUsage[]; sites?: SiteUsage[];
}
interface RootUsage extends HolderUsage { paths: HolderUsage[] }
interface RetainedRow {
  path: string; type: string; count?: number; retained_bytes?: number; retained_bytes_at_most?: number;
  shared_bytes?: number; native_bytes?: number; children?: RetainedRow[];
}
interface Finding {
  cause: string; summary: string; evidence?: string; advice?: string; type?: string; holder?: string;
  reclaimable_bytes?: number; site?: Place; next?: Finding[]; suspects?: Suspect[];
}
interface Suspect { holder: string; bytes: number; type?: string; site?: Place; evidence?: string; advice?: string }
interface Blocker { type: string; holder?: string; objects: number; pages: number }
interface RegionKind { kind: string; count: number; live_bytes: number; garbage_bytes: number; waste_bytes: number }
interface HumongousObjects {
  name: string; size: number; live: number; regions: number; waste_bytes: number; shrink_by: number;
}
interface Humongous {
  region_size: number; advised_region_size?: number; objects: HumongousObjects[];
  region_sizes: { region_size: number; humongous: number; waste_bytes: number; estimated_end_bytes: number }[];
}
interface HeapTraits { name: string; moves_objects: boolean; page_size?: number; page_noun: string; pages: number }
interface NativeOrigin { name: string; kind: string; holder?: string; site?: Place; holders?: { path: string }[]; sites?: Place[] }
interface NativeOwner extends NativeOrigin { blocks: number; bytes: number; pinned_bytes: number }
interface MappingRow extends NativeOrigin { count: number; rss: number; pss: number; owner?: string }
interface HeapReport {
  runtime: { name: string; version?: string };
  pid?: number;
  snapshot: { index: number; exact: boolean; trigger: string };
  warnings?: string[];
  verdict: Finding;
  peak?: { index: number; verdict: Finding };
  compaction?: { pages_before: number; freed_pages: number; freed_bytes: number; blockers: Blocker[] };
  ledger?: { rss: number; parts: Record<string, number>; estimated: string[]; unknown: string[] };
  heaps: HeapTraits[];
  /** The totals of the heap that `regions` divides up. */
  heap?: { limit?: number; committed: number; used: number };
  regions?: RegionKind[];
  humongous?: Humongous;
  pages: { waste_bytes: number };
  types: TypeUsage[];
  holders?: RootUsage[];
  retained?: RetainedRow[];
  sites?: SiteUsage[];
  sites_rate?: number;
  native?: { allocator: string; used_bytes?: number; free_resident_bytes?: number; owners?: NativeOwner[] };
  mappings?: MappingRow[];
}
interface Growth {
  name: string; cause: string; native?: boolean; holder?: string; site?: Place;
  first: Omit<Usage, "live">; last: Omit<Usage, "live">;
}
interface Change { before: number; after: number; change: number }
interface PartChange extends Change { part: string; estimated?: boolean }
interface UsageChange { name: string; live: Change; live_bytes: Change; pinned_bytes: Change; estimated?: boolean }
interface Diff {
  rss?: Change; live?: Change; waste?: Change; ledger?: PartChange[];
  types?: UsageChange[]; roots?: UsageChange[]; sites?: UsageChange[]; owners?: UsageChange[];
  not_comparable: { what: string; why: string }[];
}

// What only the page has.
/** A step of a holder has its path up to there. In the tree of holders it has its main type too. */
interface FlameFrame { name: string; kind?: "type" | "holder" | "site"; holder?: string; type?: string; isBound?: boolean }
/** Bytes, then the indices of its frames, outermost first. */
type FlameStack = number[];
/** Each page is its address, then its used, free and resident bytes. */
interface MallocPages { page_size: number; pages: number[][] }
interface Figures {
  report: HeapReport;
  types: string[];
  /** `in_tree` is its path in the tree of holders, if that differs. */
  holders: { path: string; in_tree?: string }[];
  frames: FlameFrame[];
  flames: Record<string, { holders: FlameStack[]; sites?: FlameStack[] } | undefined>;
  malloc: MallocPages;
  packed_bytes: number;
  gain: string;
  notes: string[];
}
/** A cell is a slice of the run, a stack and its samples. A reading of RSS is a time and bytes. */
interface TimeFigures {
  report: { mode: string; interval_us?: number; interval_faults?: number; to_us: number };
  slice_us: number; frames: FlameFrame[]; stacks: number[][]; cells: number[][]; rss: number[][];
}
/** One snapshot on the timeline. An empty name stands for all that are not listed. */
interface Moment {
  point: { index: number; time_us: number };
  part?: [string, number][]; type?: [string, number][]; holder?: [string, number][];
}
/** Both strings are deflated, then base64. */
interface PackedSnapshot { index: number; figures: string; pages: string }
interface PackedCapture {
  name: string;
  chosen: number;
  peak?: number;
  snapshots: PackedSnapshot[];
  /** `TimeFigures`, packed in the same way. */
  time?: string;
  labels: Record<string, string>;
  moments: Moment[];
  collections: number[];
  growing?: Growth[];
  notes: string[];
}

// The viewer's own.
interface Page {
  traits: HeapTraits;
  address: number; length: number; kind: string; slotSize: number; firstSlot: number;
  live: number; liveBytes: number; garbageBytes: number;
  /** What one square shows: less than all of a humongous object that spans regions. */
  cellBytes: number;
  /** Where its lists start in `Heap.bytes`, or 0 for one that is empty or was left out. */
  sharesAt: number; deadAt: number; slotsAt: number;
}
interface Share { type: number; holder: number; live: number }
interface Run { state: number; type: number; offset: number; count: number; size: number; summed: boolean }
interface Heap extends Figures { pages: Page[]; bytes: Uint8Array }

type Kind = "type" | "holder" | "site" | "part" | "owner";
interface Choice { kind: Kind; name: string }
/** All that a view is drawn from, besides the state. `scale` is the same for both of two captures. */
interface Scene {
  capture: PackedCapture; heap: Heap; time: TimeFigures | null; focus: Focus; measure: string;
  scale: { side: number; flame: number; part: number; mallocPage: number; bytes: number; time_us: number };
}
/** `uses` names the choices that it depends on. */
interface View { section: HTMLElement; uses: string[]; render(scene: Scene): void }

/** A page as drawn, `from` that byte on. `number` is its place in `Heap.pages`. */
interface Cell { page: Page; number: number; from: number }
interface Group { title: string; cells: Cell[] }
/** By page, but `types` says which types are chosen. `fill` is the live share; -1 if nothing lives there, -2 if packing frees it. */
interface Shading { fill: Float32Array; isLit: Uint8Array; isRepacked: Uint8Array; types: boolean[] }
interface Spot { group: number; index: number }
interface Anchor extends Spot { across: number; down: number }
/** `unit` is a slot, or -1 between slots. */
interface Target { spot: Spot; unit: number }
interface Box { x: number; y: number; size: number }
type Inks = Record<string, string>;

interface FlameNode { frame: FlameFrame; value: number; children: Map<number, FlameNode> }
interface Series { choice: Choice | null; label: string; isChosen: boolean; ink: string; bytes: number[] }
/** A column with no `show` holds names. */
interface Column<Row> {
  title: string; term?: string; value: (row: Row) => number | string | undefined;
  show?: (value: number) => string; mark?: (row: Row) => string; choice?: (row: Row) => Choice | null;
}
interface Table<Row> { id: string; rows: Row[]; columns: Column<Row>[]; isLit?: (row: Row) => boolean; empty?: string }
type Child = string | Node;
type Nothing = false | 0 | null | undefined;

declare const Chart: typeof import("chart.js").Chart;
