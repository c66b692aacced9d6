// The report in ./results, of tanh and erf on PoCL and lavapipe.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { addressOf, launch, texts, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

test("a real bug opens to its values, clause, commands and kernel", () =>
  visit(browser, addressOf("results"), async (page) => {
    await page
      .getByRole("link", { name: /math\.tanh\.f32\.v1.*tanh\(inf\) = 0\.99999994/ })
      .click();
    const drawer = page.getByRole("dialog");
    assert.deepEqual(await texts(drawer.locator(".example").first().locator("tbody tr")), [
      "input inf inf",
      "got 0.99999994 0x1.fffffep-1",
      "exact 1 0x1p+0",
      "allowed 1 0x1p+0",
    ]);
    assert.match((await texts(drawer.locator(".clause")))[0], /OpenCL C/);
    const [again, repro, ...rest] = await texts(drawer.locator("pre"));
    assert.match(again, /^gpuconform run -d '\^opencl-pocl-cpu\$' -t /);
    assert.match(repro, /^gpuconform repro /);
    assert.match(rest.join(), /__kernel.*void math_apply_tanh_f32_/);

    await drawer.getByRole("button", { name: "vulkan-llvmpipe" }).click();
    assert.match((await texts(drawer.locator(".verdict")))[0], /Legal but deviating/);
    assert.match((await texts(drawer.getByRole("region", { name: /^Kernel/ })))[0], /#version/);
  }));

test("the plot overlays the devices, each under its own bound", () =>
  visit(browser, addressOf("results", "view=accuracy&plot=erf.f32"), async (page) => {
    assert.deepEqual(await page.locator(".level text").allTextContents(), ["opencl bound: 16 ulp"]);
    await page.getByRole("button", { name: "tanh f32" }).click();
    await page.locator(".series").nth(1).waitFor({ state: "attached" });
    await page.locator(".plot").press("ArrowLeft");
    const readings = await texts(page.locator(".legend tbody td:nth-child(3)"));
    const [pocl, lavapipe] = readings.map((text) => text.match(/[\d.]+/g)?.map(Number) ?? []);
    assert.equal(pocl[1], 5);
    assert.ok(pocl[0] > 0 && pocl[0] <= 5, readings[0]);
    assert.ok(lavapipe[0] > 0 && lavapipe[0] <= lavapipe[1] && lavapipe[1] > 5, readings[1]);
  }));
