// The samples of time: a flame graph of the range that is chosen.

/** In slices. @param {TimeFigures} time */
function chosenRange({ slice_us: slice, report }) {
  const edge = (/** @type {string} */ name, /** @type {number} */ usual) =>
    (choices.get(name) && Number.isFinite(Number(choices.get(name)))
      ? Math.round((Number(choices.get(name)) * 1e6) / slice) : usual);
  return { first: edge("from", 0), end: edge("to", Infinity), last: Math.ceil(report.to_us / slice) };
}

/** @param {HTMLElement} section @param {TimeFigures} time */
function showTime(section, time) {
  const { first, end, last } = chosenRange(time);
  /** @type {FlameStack[]} */
  const stacks = time.cells.filter(([slice]) => slice >= first && slice < end)
    .map(([, stack, count]) => [count, ...time.stacks[stack]]);
  section.hidden = false;
  for (const [name, slice] of Object.entries({ from: first, to: Math.min(end, last) })) {
    const input = part(section, `.${name}`, HTMLInputElement);
    input.step = String(time.slice_us / 1e6);
    input.value = String((slice * time.slice_us) / 1e6);
    input.onchange = () => choices.set({ [name]: input.value });
  }
  const show = (/** @type {number} */ count) => `${showCount(count)} samples`;
  drawFlame(part(section, ".frames", HTMLElement), [treeOf(time, stacks)], show);
}
