// What the user has chosen. It lives in the link's fragment, so a link restores it.

const choices = {
  values: new URLSearchParams(location.hash.slice(1)),
  onchange: () => {},

  /** @param {string} name */
  get(name) {
    return this.values.get(name) ?? "";
  },

  /** An empty value removes a choice. @param {Record<string, string>} changes */
  set(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
    // In a notebook's frame there is no link to keep.
    if (location.protocol !== "about:") history.replaceState(null, "", `#${this.values}`);
    this.onchange();
  },

  /** Choosing the same thing again lets go of it. @param {"type" | "holder"} kind @param {string} name */
  select(kind, name) {
    this.set({ type: "", holder: "", [kind]: this.get(kind) === name ? "" : name });
  },
};

addEventListener("hashchange", () => {
  choices.values = new URLSearchParams(location.hash.slice(1));
  choices.onchange();
});
