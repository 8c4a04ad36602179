// What map_page.cpp puts in the page, and what the viewer makes of it.

interface Usage { live: number; live_bytes: number; pinned_bytes: number; reclaimable_bytes?: number }
interface HolderUsage extends Usage { path: string; root: string }
interface SiteUsage extends Usage { file?: string; line?: number; function?: string; estimated?: boolean }
interface TypeUsage extends Usage {
  name: string; pages: number; garbage_bytes?: number; holders?: HolderUsage[]; sites?: SiteUsage[];
}
interface RootUsage extends HolderUsage { types: (Usage & { name: string })[]; paths: HolderUsage[] }
interface Finding {
  cause: string; summary: string; evidence?: string; advice?: string; holder?: string; reclaimable_bytes?: number;
  site?: { file: string; line: number; function: string }; next?: Finding[];
}
interface RegionKind { kind: string; count: number; live_bytes: number; garbage_bytes: number; waste_bytes: number }
interface HumongousObjects {
  name: string; size: number; live: number; regions: number; waste_bytes: number; shrink_by: number;
}
interface Humongous {
  region_size: number; advised_region_size?: number; objects: HumongousObjects[];
  region_sizes: { region_size: number; humongous: number; waste_bytes: number; estimated_end_bytes: number }[];
}
interface HeapTraits { name: string; moves_objects: boolean; page_size?: number; page_noun: string; pages: number }
interface NativeOrigin { name: string; kind: string; holder?: string; site?: { file?: string; line?: number; function?: string } }
interface NativeOwner extends NativeOrigin { blocks: number; bytes: number; pinned_bytes: number }
interface MappingRow extends NativeOrigin { count: number; rss: number; pss: number; owner?: string }
/** Each page is its address, then its used, free and resident bytes. */
interface MallocPages { page_size: number; pages: number[][] }
/** `pagescope report --json` */
interface HeapReport {
  runtime: { name: string; version?: string };
  pid?: number;
  snapshot: { index: number; exact: boolean; trigger: string };
  warnings?: string[];
  verdict: Finding;
  peak?: { rss?: number; verdict: Finding };
  ledger?: { rss: number; parts: Record<string, number>; estimated: string[]; unknown: string[] };
  heaps: HeapTraits[];
  /** The totals of the heap that `regions` divides up. */
  heap?: { limit?: number; committed: number; used: number };
  regions?: RegionKind[];
  humongous?: Humongous;
  pages: { count: number; bytes: number };
  types: TypeUsage[];
  holders?: RootUsage[];
  native?: { allocator: string; used_bytes?: number; free_resident_bytes?: number; owners?: NativeOwner[] };
  mappings?: MappingRow[];
}
/** Bytes, then the indices of the frames in `Figures.frames`, outermost first. */
type FlameStack = number[];
interface Figures {
  report: HeapReport;
  labels: Record<string, string>;
  types: string[];
  holders: { root: string; path: string }[];
  frames: string[];
  flames: { holders?: FlameStack[]; sites?: FlameStack[] };
  malloc: MallocPages;
  packed_bytes: number;
  notes: string[];
}
/** Both strings are deflated, then base64. */
interface PackedSnapshot { index: number; figures: string; pages: string }
interface TimePoint { index: number; time_us: number; rss?: number; live_bytes?: number; waste_bytes?: number; malloc_bytes?: number }
/** A cell is a slice of the run, a stack and its samples. A reading of RSS is a time and bytes. */
interface TimeFigures {
  report: { mode: string; samples: number; from_us: number; to_us: number };
  slice_us: number; frames: string[]; stacks: number[][]; cells: number[][]; rss: number[][];
}
interface PackedCapture {
  /** `TimeFigures`, packed as a snapshot is. */
  time?: string;
  name: string;
  chosen: number;
  snapshots: PackedSnapshot[];
  points: TimePoint[];
  collections: { time_us: number }[];
  notes: string[];
}

interface Page {
  traits: HeapTraits;
  address: number; length: number; kind: string; slotSize: number; firstSlot: number;
  live: number; liveBytes: number; garbageBytes: number;
  /** What one square shows: less than all of a humongous object that spans regions. */
  cellBytes: number;
  /** Where its shares and its slots start in `Heap.bytes`. The second is 0 if they were left out. */
  sharesAt: number; slotsAt: number;
}
interface Share { type: number; holder: number; live: number }
interface Run { state: number; type: number; offset: number; count: number; size: number; summed: boolean }
interface Heap extends Figures { pages: Page[]; bytes: Uint8Array }
/** A page as drawn, `from` that byte on. `fill` is its live share; -1 if nothing lives there, -2 if packing frees it. */
interface Cell { page: Page; from: number; fill: number; lit: boolean; repacked: boolean }
interface Group { title: string; cells: Cell[]; top: number }
interface FlameNode { name: string; bytes: number; children: Map<number, FlameNode> }
interface Column<Row> { title: string; value(row: Row): number | string | undefined; show?(value: number): string }

declare const Chart: typeof import("chart.js").Chart;
