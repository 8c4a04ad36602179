// Uses the map of a G1 heap, and prints what it saw as JSON.
// Arguments: CHROMIUM FOLDER. Screenshots are left in the folder.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, folder] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const tab = await browser.newPage({ viewport: { width: 1200, height: 900 } });
const seen = { errors: [] };
tab.on("pageerror", (error) => seen.errors.push(error.message));

async function show(choices) {
  await tab.goto("about:blank");
  await tab.goto(`${pathToFileURL(`${folder}/heap.html`).href}#${new URLSearchParams(choices)}`);
  await tab.waitForSelector("main[aria-busy=false]");
  return Number(await tab.getAttribute(".map canvas", "data-lit"));
}

seen.squares = await show({});
seen.offersPacking = await tab.isVisible(".packed");
seen.tables = await tab.$$eval(".regions tbody", (tables) => tables.map(({ rows }) => [...rows].map(
  ({ cells: [name, ...figures] }) => [name.textContent, ...figures.map(({ dataset }) => Number(dataset.value))])));
await tab.screenshot({ path: `${folder}/regions.png`, fullPage: true });
seen.squaresOfLongs = await show({ type: "long[]", order: "address" });
await tab.locator(".map").screenshot({ path: `${folder}/addresses.png` });

await show({});
await tab.focus(".map canvas");
await tab.keyboard.press("+");
await tab.keyboard.press("+");
seen.statuses = [];
for (let square = 0; square < 40; square++) {
  await tab.keyboard.press("ArrowRight");
  seen.statuses.push(await tab.textContent(".status"));
}
await tab.locator(".map").screenshot({ path: `${folder}/zoomed.png` });

await browser.close();
console.log(JSON.stringify(seen));
