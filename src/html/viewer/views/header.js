// The bar that stays in view: the snapshot, the search, and what is chosen.

const systemTheme = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  return state.get("theme") ? state.get("theme") === "dark" : systemTheme.matches;
}

class SnapshotControl {
  /** @param {Panel} panel */
  constructor(panel) {
    const { capture } = panel;
    this.panel = panel;
    this.root = part(document.importNode(part(document, "#scrub", HTMLTemplateElement).content, true), ".scrub", HTMLElement);
    this.root.hidden = capture.snapshots.length < 2;
    this.slider = part(this.root, "input", HTMLInputElement);
    this.slider.max = String(capture.snapshots.length - 1);
    this.slider.oninput = () => state.adjust({ [panel.snapshotKey]: String(capture.snapshots[this.slider.valueAsNumber].index) });
    fill(this.root, "span", panel.role || "Snapshot");
    const peak = part(this.root, ".peak", HTMLElement);
    peak.hidden = capture.peak === undefined;
    peak.onclick = () => panel.open("peak");
  }

  render() {
    const snapshot = this.panel.snapshot();
    const moment = this.panel.capture.moments.find(({ point }) => point.index === snapshot.index);
    this.slider.value = String(this.panel.capture.snapshots.indexOf(snapshot));
    fill(this.root, "output", this.slider.ariaValueText = `${snapshot.index}, at ${showSeconds(moment?.point.time_us ?? 0)}`);
  }
}

class HeaderView {
  /** @param {Panel[]} panels */
  constructor(panels) {
    this.root = part(document, "header", HTMLElement);
    this.controls = panels.map((panel) => new SnapshotControl(panel));
    this.searches = [...document.querySelectorAll("input")].filter(({ type }) => type === "search");
    fill(this.root, "#snapshots", ...this.controls.map(({ root }) => root));
    for (const search of this.searches) search.oninput = () => state.adjust({ search: search.value });
    part(this.root, "#clear", HTMLElement).onclick = () => state.choose(null, { frame: "" });
    part(this.root, "#theme", HTMLElement).onclick = () => state.set({ theme: isDark() ? "light" : "dark" });
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !document.querySelector(":popover-open")) state.choose(null, { frame: "" });
    });
  }

  /** @param {Scene[]} scenes */
  render(scenes) {
    const choice = state.chosen();
    for (const control of this.controls) control.render();
    for (const search of this.searches) if (search.value !== state.get("search")) search.value = state.get("search");
    fill(this.root, "#selection", choice && (choice.kind === "part" ? scenes[0].capture.labels[choice.name] ?? choice.name : choice.name));
    fill(this.root, "#figures", !choice ? "Choose a type, a holder, a line or a part anywhere, and every view shows it."
      : scenes.map(({ capture, focus }, place) => (scenes.length > 1 ? `${ROLES[place]}: ` : "") + focus.describe(capture)).join(" · "));
    part(this.root, "#clear", HTMLElement).hidden = !choice;
  }
}
