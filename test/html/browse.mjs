// Uses the page map as a person would, and prints what it saw as JSON.
// Arguments: CHROMIUM FOLDER. Screenshots of every view are left in the folder.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, folder] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
const seen = { errors: [], requests: [] };
page.on("pageerror", (error) => seen.errors.push(error.message));
page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || seen.requests.push(request.url()));

const settled = () => page.waitForSelector("main[aria-busy=false]");
const text = (selector) => page.locator(selector).allTextContents();
const picture = (name, fullPage = true) => page.screenshot({ path: `${folder}/${name}.png`, fullPage });
const pixels = () => page.$eval(".map canvas", (canvas) => canvas.toDataURL());
const rows = (selector) => page.$$eval(`${selector} tbody tr`, (lines) => lines.map((line) =>
  [line.cells[0].textContent, ...[...line.cells].slice(1).map((cell) => Number(cell.dataset.value))]));

async function open(url) {
  await page.goto("about:blank");
  await page.goto(url.startsWith("file:") ? url : pathToFileURL(`${folder}/${url}`).href);
  await settled();
}

async function click(selector) {
  await page.click(selector);
  await settled();
}

await open("before.html");
seen.verdict = await text(".verdict");
seen.ledger = await page.$$eval(".ledger tr", (lines) =>
  Object.fromEntries(lines.map(({ dataset }) => [dataset.key, Number(dataset.bytes)])));
seen.types = await rows(".types");
seen.flame = await page.getAttribute(".frames button", "data-bytes");
await picture("opening", false);

await page.fill(".search", "hostile");
await settled();
seen.searched = await rows(".types");
await page.fill(".search", "");
await click(".types th button[title=live]");
seen.sorted = await rows(".types");

await click('.types td button[title="Main.Order"]');
seen.lit = Number(await page.getAttribute(".map canvas", "data-lit"));
seen.details = await text(".details td:first-child");
await page.selectOption(".flame select", "sites");
await settled();
seen.frames = await text(".frames button");
await picture("chosen");
const unpacked = await pixels();
await click(".packed");
seen.packing = await text(".packing");
seen.packingRedraws = unpacked !== (await pixels());
await picture("packed");

await open(page.url());
seen.restored = [await text("#selection"), await page.isChecked(".packed")];
await click(".packed");
await click('.holders td button[title="Main.KEPT"]');
seen.holder = await text(".details p");

await click("#theme");
await page.focus(".map canvas");
for (const key of ["ArrowDown", "ArrowDown", "+", "+", "+", "+", "+"]) await page.keyboard.press(key);
seen.byKeyboard = await text(".status");
const box = await page.locator(".map canvas").boundingBox();
await page.mouse.move(box.x + 300, box.y + 200);
seen.byMouse = await text(".status");
await picture("slots-dark");

await open("pair.html");
seen.pair = await text(".verdict");
await page.setViewportSize({ width: 1600, height: 900 });
await picture("pair");
await page.locator(".scrub input").last().focus();
const heading = (await text(".heading"))[1];
await page.keyboard.press("Home");
await settled();
seen.scrubbed = [heading, (await text(".heading"))[1]];

await page.setViewportSize({ width: 375, height: 700 });
await open("before.html");
seen.phoneWidth = await page.evaluate(() => document.documentElement.scrollWidth);
await picture("phone");
seen.hacked = await page.evaluate(() => "hacked" in window);

await page.setViewportSize({ width: 1000, height: 800 });
await page.goto(pathToFileURL(`${folder}/notebook.html`).href);
seen.notebook = await page.frameLocator("iframe").locator(".types td").first().textContent();
await page.goto(pathToFileURL(`${folder}/before.svg`).href);
seen.svg = await text("svg text");
await picture("svg", false);

await browser.close();
console.log(JSON.stringify(seen));
