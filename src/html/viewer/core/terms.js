// What the page's words mean. Each explains itself where it stands.

/** @type {Record<string, string>} */
const TERMS = {
  RSS: "Resident set size: the memory that the process really occupies, as top shows it.",
  PSS: "RSS, with each shared page divided among the processes that share it.",
  live: "Objects that the program can still reach.",
  "live size": "The bytes of the objects that the program can still reach.",
  garbage: "Objects that have died, and that the collector has not freed yet.",
  pinned: "Unused space on the pages that these objects keep in use. A page can be given back only when nothing on it is alive.",
  reclaimable: "What would be freed if just these objects were moved next to each other.",
  retained: "What would be freed if this holder let go. ≤ marks a bound: something else may lead to the same objects.",
  shared: "Also reached from another root, so freed only when all of them let go.",
  holder: "A variable, and the fields that lead from it to the objects. [] stands for the elements of a container.",
  site: "The innermost line of your own code that was running when the objects were made.",
  pages: "The collector takes memory in pages. This is how many have at least one of these objects.",
  native: "Memory outside the collector's heap, from malloc or mmap.",
  owner: "The object or the library that points to these blocks. It is found by scanning, so it is an estimate.",
  resident: "Now in RAM, and so part of RSS.",
  waste: "Space that cannot be used for now, on a page or region that is in use.",
  humongous: "An object so large that it gets whole regions to itself. The rest of its last region is wasted.",
  time: "Samples of the stacks of all threads. A wider frame was on the stack in more of them.",
  packing: "Shows the pages as they would be if the live objects were moved next to each other.",
};

/** @type {Record<string, string>} */
const PART_MEANINGS = {
  live: "Small objects that the program can still reach.",
  waste: "The rest of the pages that live objects keep in use. It cannot be given back while they are there.",
  garbage: TERMS.garbage,
  heap: "The collector's heap. Without a snapshot, its live objects cannot be told from its garbage.",
  free_pages: "Empty pages that the collector keeps, to save asking the system again.",
  large: "Live objects that are too big for a page, and the elements of arrays.",
  malloc_used: "Blocks from malloc that have not been freed.",
  malloc_free: "Blocks that were freed, and that malloc keeps for later.",
  malloc: "All of malloc's memory. From outside, used blocks cannot be told from freed ones.",
  stacks: "The parts of stacks that have been used, now or earlier.",
  code: "Machine code that was compiled while the program ran.",
  metaspace: "What the runtime knows about the classes that it has loaded.",
  files: "Code and data that were loaded from files. Other processes may share them.",
  mapped: "Files and memory that the program mapped itself.",
  symbols: "Names that were made into symbols, which are never freed.",
  profiler: "The memory of pagescope itself.",
  other: "Resident memory that nothing above accounts for.",
};

/** A question mark that opens the meaning beside it. @param {string} name @param {string | undefined} meaning */
function explanation(name, meaning = TERMS[name]) {
  if (!meaning) return "";
  const made = button("?", () => {
    const note = part(document, "#meaning", HTMLElement);
    note.replaceChildren(element("b", "", `${name}: `), meaning);
    note.showPopover();
    const { left, top, bottom } = made.getBoundingClientRect();
    const fitsBelow = bottom + note.offsetHeight + 8 < innerHeight;
    note.style.top = `${scrollY + (fitsBelow ? bottom + 4 : top - note.offsetHeight - 4)}px`;
    note.style.left = `${Math.max(8, Math.min(left, document.documentElement.clientWidth - note.offsetWidth - 8))}px`;
  }, `?${name}`);
  made.className = "explain";
  made.title = meaning;
  made.ariaLabel = visible(`What does ${name} mean?`);
  return made;
}
