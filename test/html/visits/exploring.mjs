// Moving about in the map of shop.jl with the mouse, the keys and fingers.

const status = async (user) => (await user.text(".status"))[0];
const pageIn = (words) => words.match(/0x[0-9a-f]+/)?.[0];

/** Points of the canvas that were drawn in one ink, and lie well inside a patch of it. */
const drawnIn = (user, ink) => user.page.$eval(".map canvas", (canvas, name) => {
  const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const is = (x, y) => [0, 1, 2].every((part) => data[4 * (y * canvas.width + x) + part] === parseInt(hex.substr(1 + 2 * part, 2), 16));
  const points = [];
  for (let y = 2; y < canvas.height - 2; y++) {
    for (let x = 2; x < canvas.width - 2; x++) {
      if (is(x, y) && is(x - 1, y) && is(x + 1, y) && is(x, y - 1) && is(x, y + 1) && !(is(x - 2, y) || is(x, y - 2))) points.push([x, y]);
    }
  }
  return points;
}, ink);

/** Zooms near the middle of the map, where the pages are those of the orders. */
async function zoomIn(user, times, shift = 0) {
  const box = await user.boxOf(".map canvas");
  const point = [Math.round(box.x + box.width / 2) + shift, Math.round(box.y + box.height / 3) + shift];
  await user.page.mouse.move(...point);
  const pages = [pageIn(await status(user))];
  for (let time = 0; time < times; time++) {
    await user.page.keyboard.down("Control");
    for (let notch = 0; notch < 5; notch++) await user.page.mouse.wheel(0, -100).then(user.settled);
    await user.page.keyboard.up("Control");
    await user.page.mouse.move(...point);
    pages.push(pageIn(await status(user)));
  }
  return { box, pages };
}

export async function survivors(user) {
  await user.open("before.html", { type: "Main.Order" });
  const { box, pages } = await zoomIn(user, 3);
  const statuses = [];
  for (const [x, y] of (await drawnIn(user, "chosen")).slice(0, 32)) {
    await user.page.mouse.move(Math.round(box.x + x), Math.round(box.y + y));
    statuses.push(await status(user));
  }
  await user.picture("slots");
  return { pages, statuses };
}

/** Starts from points along a diagonal, so from the edges of a page and between pixels too. */
export async function edges(user) {
  const seen = [];
  for (let shift = 0.45; shift < 6; shift++) {
    await user.open("before.html", { type: "Main.Order" });
    seen.push((await zoomIn(user, 1, shift)).pages);
  }
  return seen;
}

export async function link(user) {
  await user.open("before.html");
  const whole = await user.pixels();
  await zoomIn(user, 2);
  await user.page.waitForTimeout(150);
  const zoomed = await user.pixels();
  await user.open(user.page.url());
  return { zoomed: zoomed !== whole, restored: zoomed === (await user.pixels()) };
}

export async function doubleClick(user) {
  await user.open("before.html");
  await user.page.dblclick(".map canvas").then(user.settled);
  await user.page.waitForTimeout(400);
  return [...new URLSearchParams(new URL(user.page.url()).hash.slice(1)).keys()];
}

export async function back(user) {
  await user.open("before.html");
  await user.click('.types [data-key="type Main.Order"]');
  await user.click('.retained [data-key="holder Main.KEPT"]');
  const chosen = await user.text("#selection");
  for (let step = 0; step < 2; step++) {
    await user.page.evaluate(() => new Promise((resolve) => {
      addEventListener("popstate", resolve, { once: true });
      history.back();
    }).then(() => {})).then(user.settled);
    chosen.push(...await user.text("#selection"));
  }
  return chosen;
}

export async function snapshots(user) {
  await user.open("heap.html", { snapshot: "peak" });
  const seen = { peak: await user.text(".heading") };
  await user.open("heap.html");
  seen.usual = await user.text(".heading");
  await user.click(".scrub .peak");
  seen.byButton = await user.text(".heading");
  const chart = await user.boxOf(".chart canvas");
  await user.page.mouse.click(chart.x + chart.width - 5, chart.y + chart.height / 2).then(user.settled);
  return { ...seen, byChart: await user.text(".heading"), sliderTop: (await user.page.locator(".scrub input").boundingBox()).y };
}

export async function following(user) {
  await user.open("heap.html", { snapshot: "peak" });
  await zoomIn(user, 0);
  const before = await status(user);
  await user.page.$eval(".scrub input", (slider) => slider.focus({ preventScroll: true }));
  await user.press("End");
  return [before, await status(user)];
}

export async function sorting(user) {
  await user.open("before.html");
  const look = async () => ({ types: await user.rows(".types"), holders: await user.rows(".holders") });
  const seen = [await look()];
  for (const title of ["live", "type", "type", "type"]) {
    await user.click(`[data-key="sort types ${title}"]`);
    seen.push(await look());
  }
  return seen;
}

export async function searching(user) {
  await user.open("before.html");
  const seen = [];
  for (const words of ["Main.Order ", "config.loaded_libs", "no such thing"]) {
    await user.page.fill("header .search", words).then(user.settled);
    seen.push({ types: await user.rows(".types"), holders: await user.rows(".holders"), flame: await user.text(".flame .total") });
  }
  return seen;
}

export async function steady(user) {
  await user.open("before.html");
  const row = user.page.locator(".types tbody tr:nth-child(9) button");
  const key = await row.getAttribute("data-key");
  const before = await user.boxOf(".types tbody tr:nth-child(9) button");
  await user.page.mouse.click(before.x + 5, before.y + 5).then(user.settled);
  return { key, moved: (await row.boundingBox()).y - before.y, focus: await user.page.evaluate(() => document.activeElement.dataset.key) };
}

export async function keys(user) {
  await user.open("before.html");
  await user.page.focus(".map canvas");
  const marks = async () => user.page.$eval(".map canvas", (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const hex = getComputedStyle(canvas).getPropertyValue("--mark").trim();
    const [red, green] = [1, 3].map((start) => parseInt(hex.substr(start, 2), 16));
    return data.findIndex((value, place) => place % 4 === 0 && value === red && data[place + 1] === green);
  });
  const seen = { unmarked: await marks(), marks: [], statuses: [] };
  await user.press("ArrowDown", "ArrowDown");
  for (let step = 0; step < 2; step++) {
    await user.press("Shift+ArrowRight");
    seen.marks.push(await marks());
    seen.statuses.push(await status(user));
  }
  await user.press("Enter");
  return { ...seen, chosen: await user.text("#selection") };
}

export async function tabbing(user) {
  await user.open("heap.html");
  const sections = new Set();
  for (let step = 0; step < 120; step++) {
    await user.page.keyboard.press("Tab");
    sections.add(await user.page.evaluate(() => document.activeElement.closest("section")?.classList[0]));
  }
  await user.click('.types th:has([data-key="sort types pinned"]) button:last-child');
  return {
    reached: [...sections].filter(Boolean).sort(), meaning: await user.text("#meaning:popover-open"),
    shown: await user.page.$$eval("main section:not([hidden]):has(button)", (all) => all.map(({ classList }) => classList[0]).sort()),
  };
}

export async function touch(user) {
  await user.open("before.html");
  const box = await user.boxOf(".map canvas");
  const session = await user.page.context().newCDPSession(user.page);
  const gesture = async (...steps) => {
    for (const [step, points] of [...steps, []].entries()) {
      await session.send("Input.dispatchTouchEvent", {
        type: step ? points.length ? "touchMove" : "touchEnd" : "touchStart",
        touchPoints: points.map(([x, y], id) => ({ x: box.x + x, y: box.y + y, id })),
      });
    }
    await user.page.waitForTimeout(200);
    return new URLSearchParams(new URL(user.page.url()).hash.slice(1)).get("view");
  };
  const spread = (by) => [[170 - by, 100], [170 + by, 100]];
  return [await gesture(spread(20), spread(60), spread(140)), await gesture([[150, 250]], [[150, 200]], [[150, 60]])];
}
touch.device = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
