// Uses page maps as a person would, and prints as JSON what each visit saw.
// Arguments: chromium|firefox PROGRAM FOLDER VISITS [NAME...]. Screenshots are left in the folder.
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const [kind, executablePath, folder, module, ...only] = process.argv.slice(2);
const browser = await (kind === "firefox" ? firefox.launch({ channel: "moz-firefox", executablePath }) : chromium.launch({ executablePath }));

function handsOn(page) {
  const settled = async () => {
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    await page.waitForSelector("main[aria-busy=false]");
  };
  return {
    page, settled,
    url: (name) => pathToFileURL(`${folder}/${name}`).href,
    async open(name, choices = {}) {
      await page.goto("about:blank");
      await page.goto(name.startsWith("file:") ? name : `${this.url(name)}#${new URLSearchParams(choices)}`);
      await settled();
    },
    async click(selector) {
      await page.locator(selector).first().click();
      await settled();
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key).then(settled);
    },
    text: (selector) => page.locator(selector).allTextContents(),
    picture: (name) => page.screenshot({ path: `${folder}/${name}.png`, fullPage: true }),
    pixels: () => page.$eval(".map canvas", (canvas) => canvas.toDataURL()),
    lit: async () => Number(await page.getAttribute(".map canvas", "data-lit")),
    rows: (selector) => page.$$eval(`${selector} tbody tr`, (rows) => rows.map(({ cells }) =>
      [...cells].map((cell) => (cell.dataset.value ? Number(cell.dataset.value) : cell.textContent)))),
    frames: () => page.$$eval(".frames button", (frames) => frames.map((frame) =>
      [frame.textContent.replace(/ · [^·]*$/, ""), Number(frame.dataset.value)])),
    async boxOf(selector) {
      await page.$eval(selector, (found) => found.scrollIntoView({ block: "center" }));
      return page.locator(selector).first().boundingBox();
    },
  };
}

const results = {};
for (const [name, visit] of Object.entries(await import(`./visits/${module}.mjs`))) {
  if (only.length && !only.includes(name)) continue;
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, ...visit.device });
  const errors = [];
  page.setDefaultTimeout(20000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => /^(file|data|blob|about):/.test(request.url()) || errors.push(`asked for ${request.url()}`));
  results[name] = { errors, seen: await visit(handsOn(page)).catch((error) => void errors.push(error.stack)) };
  await page.close();
}
await browser.close();
console.log(JSON.stringify(results));
