// Figures as people read them, and elements that hold the program's text only ever as text.

/** @param {number} bytes */
function showBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let unit = 0;
  for (; bytes >= 1024 && unit < units.length - 1; unit++) bytes /= 1024;
  return `${bytes.toFixed(unit && bytes < 9.95 ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} count */
function showCount(count) {
  return count.toLocaleString("en-US");
}

/** @param {{file?: string, line?: number, function?: string}} site */
function showSite(site) {
  const place = site.file ? `${site.file.split("/").pop()}:${site.line ?? "?"} in ` : "";
  return place + (site.function ?? "(unknown)");
}

/** Spells out what would hide or reorder the text around it. @param {string} text */
function visible(text) {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (letter) => `\\x${letter.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(string | Node)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return made;
}

/** @param {string} label @param {() => void} action */
function button(label, action) {
  const made = element("button", "", label);
  made.title = visible(label);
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

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
