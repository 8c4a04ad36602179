// Arguments: CHROMIUM PAGE. Prints the milliseconds from opening the page until it is drawn.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.goto(pathToFileURL(process.argv[3]).href);
await page.waitForSelector("main[aria-busy=false]");
console.log(await page.evaluate(() => new Promise((resolve) =>
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))))));
await browser.close();
