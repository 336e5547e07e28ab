import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "@playwright/test";

const viewports = [
  { width: 390, height: 844 },
  { width: 1440, height: 900 },
];

const colourRules = ["color-contrast", "link-in-text-block"];

/** Checks what the page shows now, in light and dark at both widths, and saves a screenshot of each. */
export async function checkScreen(page, name, consoleErrors) {
  for (const viewport of viewports) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"]) {
      const variant = `${name}-${viewport.width}-${colorScheme}`;
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await expect.poll(() => page.evaluate(findScrollers), `${variant} scrolls only as a page`).toEqual([]);
      await page.screenshot({
        path: `${test.info().project.outputDir}/screens/${variant}.png`,
        fullPage: (await page.locator("[data-overlay]").count()) === 0,
        animations: "disabled",
      });
      // The schemes differ only in colour, so one gets every rule.
      const axe = await axeFor(page);
      const { violations } = await (colorScheme === "dark" ? axe.withRules(colourRules) : axe).analyze();
      const serious = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
      expect.soft(serious, `${variant} is accessible`).toEqual([]);
    }
  }
  expect(consoleErrors, `${name} logs no error`).toEqual([]);
}

/** Legacy mode spares opening a page for each run. Left to itself, each run would also load axe's script twice more. */
async function axeFor(page) {
  const axeSource = (await page.evaluate(() => "axe" in window)) ? "void 0" : undefined;
  return new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
}

/** Runs in the browser. While a dialog is open, its overlay scrolls in place of the page. */
function findScrollers() {
  return [...document.querySelectorAll("*")]
    .filter((element) => {
      const isPage = element === document.documentElement || element.hasAttribute("data-overlay");
      const { overflowX, overflowY } = getComputedStyle(element);
      const sideways = element.scrollWidth > element.clientWidth + 1 && (isPage || /auto|scroll/.test(overflowX));
      const down = element.scrollHeight > element.clientHeight + 1 && !isPage && /auto|scroll/.test(overflowY);
      return sideways || down;
    })
    .map((element) => element.cloneNode().outerHTML);
}
