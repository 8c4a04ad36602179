// Arguments: CHROMIUM PAGE. Prints, as JSON, the milliseconds until the page is first drawn, and
// until it is drawn again after each of some choices and zooms.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.goto(pathToFileURL(process.argv[3]).href);
await page.waitForSelector("main[aria-busy=false]");
console.log(JSON.stringify(await page.evaluate(async () => {
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  const times = { opening: await drawn(), choice: [], zoom: [] };
  const timeOf = async (selector) => {
    const start = await drawn();
    document.querySelector(selector).click();
    return (await drawn()) - start;
  };
  for (let row = 1; row <= 5; row++) times.choice.push(await timeOf(`.types tbody tr:nth-child(${row}) button`));
  for (const way of ["in", "in", "in", "out", "all"]) times.zoom.push(await timeOf(`.zoom-${way}`));
  return times;
})));
await browser.close();
