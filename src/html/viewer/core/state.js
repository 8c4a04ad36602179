// All that the user has chosen. It lives in the link's fragment, so a link restores it and Back
// undoes it. Views only draw it.

/** @type {Kind[]} */
const KINDS = ["type", "holder", "site", "part", "owner"];
// Browsers refuse to change the link much more often.
const LINK_PAUSE_MS = 60;

const state = {
  values: new URLSearchParams(location.hash.slice(1)),
  onchange: () => {},
  lastWrite: -Infinity,
  lateWrite: 0,

  /** @param {string} name */
  get(name) {
    return this.values.get(name) ?? "";
  },

  /** A step that Back undoes. An empty value removes a choice. @param {Record<string, string>} changes */
  set(changes) {
    if (this.lateWrite) this.write(false);
    if (!this.apply(changes)) return;
    this.write(true);
    this.onchange();
  },

  /** For typing, dragging and zooming, where only the first change is a step. @param {Record<string, string>} changes */
  adjust(changes) {
    const subject = Object.keys(changes).join();
    const isNewStep = !hasLink() || history.state !== subject;
    if (isNewStep && this.lateWrite) this.write(false);
    if (!this.apply(changes)) return;
    if (isNewStep || performance.now() - this.lastWrite > LINK_PAUSE_MS) this.write(isNewStep, subject);
    else this.lateWrite ||= setTimeout(() => this.write(false), LINK_PAUSE_MS);
    this.onchange();
  },

  /** Whether anything changed. @param {Record<string, string>} changes */
  apply(changes) {
    const before = String(this.values);
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
    return String(this.values) !== before;
  },

  /** @param {boolean} isNewStep @param {string | null} subject */
  write(isNewStep, subject = isNewStep ? null : history.state) {
    clearTimeout(this.lateWrite);
    this.lateWrite = 0;
    this.lastWrite = performance.now();
    if (hasLink()) history[isNewStep ? "pushState" : "replaceState"](subject, "", `#${this.values}`);
  },

  /** The one thing that every view lights up. @returns {Choice | null} */
  chosen() {
    const kind = KINDS.find((each) => this.get(each));
    return kind ? { kind, name: this.get(kind) } : null;
  },

  /** @param {Choice | null} choice @param {Record<string, string>} more */
  choose(choice, more = {}) {
    this.set({ ...Object.fromEntries(KINDS.map((kind) => [kind, kind === choice?.kind ? choice.name : ""])), ...more });
  },

  /** Choosing the same thing again lets go of it. @param {Choice} choice @param {Record<string, string>} more */
  toggle(choice, more = {}) {
    if (this.get(choice.kind) === choice.name) this.choose(null);
    else this.choose(choice, more);
  },
};

/** In a notebook's frame there is none. */
function hasLink() {
  return location.protocol !== "about:";
}

addEventListener("popstate", () => {
  clearTimeout(state.lateWrite);
  state.lateWrite = 0;
  state.values = new URLSearchParams(location.hash.slice(1));
  state.onchange();
});
