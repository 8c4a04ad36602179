// What the maps of shop.jl show, before anything is chosen and after.

export async function opening(user) {
  await user.open("before.html");
  await user.picture("opening");
  return {
    verdict: await user.text(".verdict"),
    ledger: await user.page.$$eval(".ledger tr", (rows) => Object.fromEntries(rows.map(({ dataset }) => [dataset.key, Number(dataset.bytes)]))),
    types: await user.rows(".types"), holders: await user.rows(".holders"), sites: await user.rows(".sites"), retained: await user.rows(".retained"),
  };
}

export async function flames(user) {
  const seen = {};
  await user.open("before.html");
  for (const measure of ["live", "pinned", "retained", "garbage", "native"]) {
    await user.page.selectOption(".flame .measure", measure).then(user.settled);
    seen[measure] = await user.frames();
  }
  await user.open("before.html", { type: "Main.Order", flame: "pinned", by: "sites" });
  return { ...seen, bySite: await user.frames(), sites: await user.rows(".sites") };
}

export async function linked(user) {
  const seen = {};
  const look = async () => ({
    lit: await user.lit(), chosen: await user.text("#selection"), holders: await user.rows(".holders"),
    types: await user.rows(".types"), flame: (await user.text(".flame .total"))[0], marked: await user.text("tr.lit td:first-child"),
  });
  const ways = {
    table: '.types [data-key="type Main.Order"]', frame: '.frames button[title^="Main.Order:"]',
    tree: '.retained [data-key="holder Main.KEPT"]', ledger: '.ledger [data-key="part waste"]',
  };
  for (const [way, selector] of Object.entries(ways)) {
    await user.open("before.html");
    await user.click(selector);
    seen[way] = await look();
  }
  await user.press("Escape");
  return { ...seen, undone: await look() };
}

export async function packing(user) {
  await user.open("before.html", { type: "Main.Order" });
  const unpacked = await user.pixels();
  await user.click(".packed");
  const seen = { words: await user.text(".packing"), redraws: unpacked !== (await user.pixels()) };
  await user.open(user.page.url());
  return { ...seen, restored: [await user.text("#selection"), await user.page.isChecked(".packed")] };
}

export async function hostile(user) {
  await user.open("before.html", { search: "hostile" });
  return { types: await user.rows(".types"), hacked: await user.page.evaluate(() => "hacked" in window) };
}

export async function pair(user) {
  await user.page.setViewportSize({ width: 1600, height: 900 });
  await user.open("pair.html");
  await user.picture("pair");
  const seen = {
    roles: await user.text(".heading .role"), verdicts: await user.text(".verdict"),
    first: await user.page.$eval("section", ({ id }) => id), types: await user.rows('[data-id="changed-types"]'),
    totals: await user.page.$$eval("#differences .totals > div", (all) => Object.fromEntries(all.map(({ dataset }) => [dataset.name, Number(dataset.value)]))),
    bars: await user.page.$$eval('.ledger tr[data-key="waste"], .ledger tr[data-key="files"]', (rows) =>
      rows.map((row) => [Number(row.dataset.bytes), parseFloat(row.querySelector(".bar").style.width)])),
    headings: await user.text(".heading"),
  };
  await user.page.locator(".scrub input").last().focus();
  await user.press("Home");
  return { ...seen, scrubbed: await user.text(".heading") };
}

export async function elsewhere({ page, url, text, ...user }) {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(url("before.html")).then(user.settled);
  await user.picture("phone");
  const phoneWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  await page.goto(url("notebook.html"));
  const frame = page.frameLocator("iframe");
  await frame.locator(".types td button").first().click();
  const notebook = await frame.locator("#selection:not(:empty)").textContent();
  await page.goto(url("before.svg"));
  return { phoneWidth, notebook, svg: await text("svg text") };
}
