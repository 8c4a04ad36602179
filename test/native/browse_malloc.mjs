// Opens the map of a program that has only malloc, and prints what it saw as JSON.
// Arguments: CHROMIUM MAP. A screenshot is left beside the map.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, map] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const tab = await browser.newPage({ viewport: { width: 1200, height: 900 } });
const seen = { errors: [] };
tab.on("pageerror", (error) => seen.errors.push(error.message));
await tab.goto(pathToFileURL(map).href);
await tab.waitForSelector("main[aria-busy=false]");

const column = (section) => tab.$$eval(`${section} tbody tr`, (rows) => rows.map(({ cells }) => Number(cells[2].dataset.value)));
seen.hasPageMap = await tab.isVisible(".map");
seen.ownerBytes = await column(".malloc");
seen.mappingBytes = await column(".mappings");
await tab.hover(".malloc canvas", { position: { x: 30, y: 3 } });
seen.status = await tab.textContent(".malloc-status");
seen.colours = await tab.$eval(".malloc canvas", (canvas) =>
  new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size);
await tab.screenshot({ path: `${map}.png`, fullPage: true });

await browser.close();
console.log(JSON.stringify(seen));
