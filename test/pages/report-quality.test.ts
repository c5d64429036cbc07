// The reports of score, correlate, fit and align, in a browser.
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { expect } from "vitest";
import {
  browserTest,
  eventually,
  expectEveryViewSound,
  MARKUP,
  mainPathTest,
  openReport,
  openView,
  PHONE,
  panel,
  rowsOf,
  saved,
  textsIn,
} from "../support/browser.ts";
import { fixture, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { expected, inventTask, toLines } from "../support/quality.ts";
import { syntheticRecords } from "../support/synthetic.ts";

async function reportOf(args, records, options) {
  const folder = scratchFolder();
  const { status, stdout: printed } = await sumscope([...args, "--out", folder], { input: toLines(records) });
  expect(status).toBe(0);
  return Object.assign(await openReport(folder, "", options), { folder, printed });
}

const column = async (page, title, index) => (await rowsOf(page, title)).map((row) => row[index]);

mainPathTest("score: systems sort, lead to their summaries' matched words, and meet human scores", async () => {
  // Of the reference's four words, the systems have four, two and one. People score them by twice that.
  const summaries = { [MARKUP]: "red foxes ran home", "=2+2": "red fox sat down", last: "a dog went home" };
  const records = [1, 2].flatMap((topic) =>
    Object.entries(summaries).map(([system, summary], i) => ({
      id: `${topic}-${i}`,
      system,
      topic,
      summary,
      reference: "red fox ran home",
      human: { overall: [8, 4, 2][i] },
    })),
  );
  const page = await reportOf(["score", "--metrics", "rouge1"], records);
  await eventually(() => column(page, "Systems", 2)).toEqual([
    "1.000 [1.000, 1.000]",
    "0.500 [0.500, 0.500]",
    "0.250 [0.250, 0.250]",
  ]);
  await page.getByRole("button", { name: "Difference in" }).click();
  await page.getByRole("button", { name: "Difference in" }).click();
  await eventually(() => column(page, "Systems", 3)).toEqual(["−0.750", "−0.500", "–"]);
  expect(await saved(page, "Systems", "CSV")).toMatch(/^'=2\+2,2,0.5,.*,-0.5,/m);
  const svg = await saved(page, "Systems by rouge1 f1", "SVG");
  expect(textsIn(parseXml(svg))).toContain(MARKUP);
  expect(svg).not.toMatch(/<img|<script|var\(/);

  await page.getByRole("link", { name: "=2+2" }).click();
  await eventually(() => page.locator(".passage.large .pair").allTextContents()).toEqual(["red", "fox"]);
  await openView(page, "Against human scores");
  expect(await panel(page, "System means against human scores").textContent()).toContain("1.00 over 3 system means");
  await expectEveryViewSound(page);
});

browserTest(
  "score: the run's statistic leads, a metric outlasts it, and each test names what it compares",
  async () => {
    // By recall, "wordy" has all of the reference and "terse" half. The judge puts them a hair apart.
    const records = [1, 2].flatMap((topic) => [
      { system: "terse", topic, summary: "red fox", reference: "red fox ran home", judge: 0.5 },
      {
        system: "wordy",
        topic,
        summary: "a red fox ran home all day long",
        reference: "red fox ran home",
        judge: 0.49999,
      },
    ]);
    const page = await reportOf(
      ["score", "--statistic", "recall", "--metric-column", "judge", "--metrics", "rouge1,rouge2"],
      records,
    );
    const headings = () => panel(page, "Systems").locator("th").allTextContents();
    await eventually(headings).toContain("Difference in rouge2 recall from terse");

    await page.getByRole("combobox", { name: "Rank by" }).selectOption({ label: "rouge1 recall" });
    await eventually(async () => (await rowsOf(page, "Systems"))[0][3]).toBe("+0.500");
    await page.getByRole("button", { name: "precision", exact: true }).click();
    const tests = ["Difference in rouge1 precision from terse", "p for rouge1 precision against terse"];
    await eventually(async () => (await headings()).slice(3, 5)).toEqual(tests);
    expect(await saved(page, "Systems", "CSV")).toContain(tests.join());
    const tex = await saved(page, "Systems", "LaTeX");
    for (const heading of tests) expect(tex).toContain(heading);

    await page.getByRole("combobox", { name: "Rank by" }).selectOption({ label: "judge" });
    await eventually(async () => (await rowsOf(page, "Systems"))[1][3]).toBe("0.000");
    expect(page.printed).toMatch(/^wordy .*0\.5000\] +0\.0000 /m);
  },
);

browserTest("score: each system is tested against the next best, beside its mean, at the level asked for", async () => {
  // "best" has one word more than "second" on a single topic, and both are far above "worst" on all twelve.
  const records = Array.from({ length: 12 }, (_, topic) =>
    Object.entries({ worst: "a b c d", second: "red fox ran d", best: `red fox ran ${topic ? "d" : "home"}` }).map(
      ([system, summary]) => ({ system, topic, summary, reference: "red fox ran home" }),
    ),
  ).flat();
  const page = await reportOf(["score", "--metrics", "rouge1", "--features", "--confidence", "0.999"], records);
  await eventually(async () => (await rowsOf(page, "Systems")).map((row) => [row[0], ...row.slice(5, 7)])).toEqual([
    ["best", "+0.021", "1.000"],
    ["second", "+0.750", expect.stringMatching(/0\.00[1-3]$/)],
    ["worst", "–", "–"],
  ]);
  const { x, width } = await page.getByRole("button", { name: "p against the next best" }).boundingBox();
  expect(x + width).toBeLessThan(page.viewportSize().width);
  expect(await page.locator("main").textContent()).toMatch(/with 99\.9% intervals.*at the 0\.1% level/s);
});

browserTest("score: BLEU is pooled in every view, and a verdict sums up the systems", async () => {
  const { records, pooled } = expected("sacrebleu");
  const judged = records.map((record) => ({
    ...record,
    judge: record.system.length + (record.system === "close"),
    human: { quality: record.expected.chrf },
  }));
  const page = await reportOf(["score", "--metrics", "bleu", "--metric-column", "judge"], judged, PHONE);
  const { close, loose } = pooled.bleu.systems;
  await eventually(async () => (await column(page, "Systems", 2)).map((cell) => cell.split(" ")[0])).toEqual([
    close.toFixed(3),
    loose.toFixed(3),
  ]);
  expect(await rowsOf(page, "Against the baseline")).toEqual([["close", "judge", "", "bleu"]]);
  await openView(page, "Against human scores");
  expect(await saved(page, "System means against human scores", "CSV")).toContain(`close,${close}`.slice(0, 14));
  await expectEveryViewSound(page);
});

mainPathTest("correlate: metrics are ranked for the chosen human score", async () => {
  const records = [1, 2, 3, 4, 5].map((n) => ({
    system: n,
    rising: n,
    [MARKUP]: [1, 3, 2, 5, 4][n - 1],
    human: { up: n, down: -n },
  }));
  const page = await reportOf(["correlate"], records, PHONE);
  const ranking = async () =>
    (await rowsOf(page, "Metrics")).map(([metric, value]) => `${metric} ${value.split(" ")[0]}`);
  await eventually(ranking).toEqual(["rising 1.000", `${MARKUP} 0.800`]);
  await page.getByRole("combobox", { name: "Human score" }).selectOption("down");
  await eventually(ranking).toEqual([`${MARKUP} −0.800`, "rising −1.000"]);
  await expectEveryViewSound(page);
});

mainPathTest("fit: both tabs give the same held-out correlations, and the plot says what it shows", async () => {
  const records = inventTask();
  const page = await reportOf(["fit", "--target", "responsiveness", "--features", "R1,R2", "--repeats", "2"], records);
  await eventually(() => column(page, "Weights", 0)).toEqual(["R1", "R2", "(intercept)"]);
  expect(await saved(page, "Held-out correlations", "CSV")).toMatch(/^summary: best feature \(R[12]\),0\.\d/m);
  await openView(page, "Against human scores");
  const { heldOut } = readJson(join(page.folder, "predictor.json"));
  expect(await page.locator(".help b").allTextContents()).toEqual(
    [heldOut.system, heldOut.summary].map(({ predictor }) => predictor.value.toFixed(3)),
  );
  expect(await panel(page, "Summaries against human scores").textContent()).toMatch(
    /within each topic.*first split alone, with all topics pooled, where it is 0\.\d+ over 96 summaries/,
  );
  const rows = (await saved(page, "Summaries against human scores", "CSV")).trim().split("\r\n").slice(1);
  expect(rows.map((row) => Number(row.split(",").at(-1))).sort()).toEqual(
    records.map(({ human }) => human.responsiveness).sort(),
  );
  await expectEveryViewSound(page);
});

const LSTM = ["--model", fixture("align", "lstm-v1"), "--threads", "1"];

mainPathTest("align run: UAM and attention stand side by side, null steps included", async () => {
  const records = [
    { id: MARKUP, system: "ours", source: "the dog ran today near river" },
    { id: MARKUP, system: "theirs", source: `=dog ${MARKUP}`, summary: "<b> =hound" },
  ];
  const page = await reportOf(["align", "run", ...LSTM, "--method", "uam"], records);
  expect(await saved(page, "Links", "CSV")).toMatch(/1,stream,6,river,.*2,hound,2,dog,.*3,sprints,3,ran,/s);
  expect(textsIn(parseXml(await saved(page, "UAM", "SVG"))).join(" ")).toContain(
    "stream hound sprints <eos> <null> <null>",
  );
  const [left, right] = await Promise.all(["UAM", "Attention"].map((title) => panel(page, title).boundingBox()));
  expect([right.y, right.x > left.x + left.width]).toEqual([left.y, true]);

  await page.getByRole("button", { name: "Next pair" }).click();
  await page.locator(".stepper", { hasText: "by theirs" }).waitFor();
  expect(await column(page, "Pairs", 1)).toEqual(["ours", "theirs"]);
  expect(textsIn(parseXml(await saved(page, "Attention", "SVG")))).toEqual(
    expect.arrayContaining(["</script><img", "<b>"]),
  );
  expect(await saved(page, "Attention", "CSV")).toMatch(/step,'=dog,.*\r\n'=hound,/s);

  // The arrows follow the table's order.
  for (const _ of ["up", "down"]) await panel(page, "Pairs").getByRole("button", { name: "System" }).click();
  await eventually(() => column(page, "Pairs", 1)).toEqual(["theirs", "ours"]);
  await page.getByRole("button", { name: "Next pair" }).click();
  await page.locator(".stepper", { hasText: "by ours" }).waitFor();
  await expectEveryViewSound(page);
});

mainPathTest("align eval and a trained model's folder have reports too", async () => {
  const evaluated = await reportOf(["align", "eval", ...LSTM], syntheticRecords(6, 7), PHONE);
  await eventually(
    async () => (await rowsOf(evaluated, "Alignment methods")).find(([name]) => name === "uam")?.[1],
  ).toMatch(/^1\.00/);
  await expectEveryViewSound(evaluated);

  const folder = scratchFolder();
  const flags = ["--width", "16", "--epochs", "2", "--threads", "1", "--out", folder];
  await sumscope(["align", "train", ...flags], { input: toLines(syntheticRecords(40, 1)) });
  const trained = await openReport(folder);
  const { step, train } = readJson(join(folder, "history.json")).points.at(-1);
  expect(await saved(trained, "Source loss", "CSV")).toMatch(new RegExp(`^${step},.*,${train.source},`, "m"));
  await expectEveryViewSound(trained);
});
