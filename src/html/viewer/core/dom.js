// Elements that hold the program's text only ever as text, and that keep the user's place.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(string | Node)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return made;
}

/** `key` tells it from the others in its section, from one drawing to the next.
 * @param {string} label @param {() => void} action */
function button(label, action, key = label) {
  const made = element("button", "", label);
  made.type = "button";
  made.dataset.key = key;
  made.onclick = action;
  return made;
}

/**
 * @template {Element} Kind
 * @param {ParentNode} parent @param {string} selector @param {new () => Kind} kind
 */
function part(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Replaces the children of a part. What is false is left out.
 * @param {ParentNode} parent @param {string} selector @param {...(Child | Nothing)} children */
function fill(parent, selector, ...children) {
  part(parent, selector, HTMLElement).replaceChildren(
    ...children.flatMap((child) => (child ? [typeof child === "string" ? visible(child) : child] : [])));
}

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {string} ink */
function swatch(ink) {
  const made = element("i", "swatch");
  made.style.background = `var(--${ink})`;
  return made;
}

/** Views are drawn anew, so the control that was in use must get its focus and its place back. */
function keepPlace() {
  const before = document.activeElement;
  const section = before?.closest("section, header");
  if (!(before instanceof HTMLElement) || !(section instanceof HTMLElement)) return () => {};
  const box = before.getBoundingClientRect();
  const isInView = box.bottom > 0 && box.top < innerHeight && section.tagName !== "HEADER";
  return () => {
    const alike = [...section.querySelectorAll("button")].find(({ dataset }) => dataset.key === before.dataset.key);
    const after = before.isConnected ? before : alike;
    if (after?.checkVisibility()) {
      after.focus({ preventScroll: true });
      const drift = () => after.getBoundingClientRect().top - box.top;
      after.closest(".scroller")?.scrollBy(0, drift());
      if (isInView) scrollBy(0, drift());
    } else {
      section.tabIndex = -1;
      section.focus({ preventScroll: true });
    }
  };
}
