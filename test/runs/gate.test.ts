// A gate passes only once the user's own summaries have all been checked.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ground } from "../../src/index.ts";
import { gateOn } from "../../src/runs/gate.ts";
import { MODEL, RISK_V1 } from "../support/ground.ts";
import { parseLines, scratchFolder, sumscope, until } from "../support/process.ts";
import { loadTiny } from "../support/tiny.ts";

const SOURCE = "The ferry stops at the island.";
const OWN = "Pirates sank two yachts.";
const SOUND = { source: SOURCE, summary: SOURCE };
/** No risk is above it, so only what was not checked can fail it. */
const GATE = ["--fail-above", "1"];

const check = (records, ...flags) =>
  sumscope(["ground", ...MODEL, "--coefficients", RISK_V1, "--json", ...flags], {
    input: records.map((record) => `${JSON.stringify(record)}\n`).join(""),
  });

describe("a record with no summary", () => {
  test.each([
    [{ summ: OWN }, "--field summary=summ"],
    [{ reply: { content: OWN } }, "--field summary=reply.content"],
    [{ title: "Ferry news", summ: [OWN] }, '"title" or "summ" holds the summary, name it with --field summary=COLUMN'],
    [{ target: OWN }, "If its reference is the summary"],
  ])("and with %j is refused under a gate", async (fields, advice) => {
    const refused = await check([{ source: SOURCE, ...fields }], ...GATE);
    expect(refused).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(advice) });
  });

  test("gets the model's own without a gate, with a note, and the gate then refuses that run", async () => {
    const [records, out] = [[{ source: SOURCE, summ: OWN }], join(scratchFolder(), "run")];
    const note = expect.stringMatching(/Checking the model's own summary.*--field summary=summ/);
    expect(await check(records, "--out", out)).toMatchObject({ status: 0, stderr: note });
    expect((await check(records, "--out", out, ...GATE)).status).toBe(2);
  });

  test("passes the gate if the model's own is asked for, or is all that can be meant", async () => {
    expect((await check([{ source: SOURCE, summ: OWN, summary: null }], ...GATE, "--generate")).status).toBe(0);
    expect((await check([{ source: SOURCE, url: "https://example.org/a" }], ...GATE)).status).toBe(0);
  });

  test("among records that have one is refused under a gate, in either order", async () => {
    const records = [SOUND, { source: SOURCE }];
    const refusal = { status: 2, stderr: expect.stringMatching(/line 2: Some records have a summary and others none/) };
    for (const each of [records, records.toReversed()]) expect(await check(each, ...GATE)).toMatchObject(refusal);
  });
});

describe("a null summary", () => {
  const records = [SOUND, { source: SOURCE, summary: null }];

  test("fails its record, in the library too", async () => {
    const { status, stdout, stderr } = await check(records, ...GATE);
    expect([status, parseLines(stdout).length]).toEqual([1, 1]);
    expect(stderr).toContain("line 2: The summary is null");
    await expect(ground(await loadTiny("bart-summarizer"), records[1])).rejects.toThrow("The summary is null");
  });
});

describe("a gate does not pass", () => {
  const MANY = Array(500).fill(SOUND);

  test("when its pipe is closed, and leaves the folder clean", async () => {
    const out = join(scratchFolder(), "run");
    for (const flags of [GATE, ["--out", out]]) {
      const running = check(MANY, ...flags);
      running.child.stdout.destroy();
      expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining("output was closed") });
    }
    expect(readdirSync(out).sort()).toEqual(["errors.jsonl", "fingerprints.txt", "manifest.json", "results.jsonl"]);
  });

  test("when the pipe is closed after its last record, which failed it", async () => {
    const input = JSON.stringify({ source: SOURCE, summary: OWN });
    const running = sumscope(["ground", ...MODEL, "--coefficients", RISK_V1, "--fail-above", "0", "--csv"], { input });
    running.child.stdout.destroy();
    expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining("above 0 in 1 of 1") });
  });

  test("on a signal", async () => {
    const running = check(MANY, ...GATE);
    await until(() => running.child.stdout.bytesRead > 0);
    running.child.kill("SIGTERM");
    expect((await running).status).not.toBe(0);
  });

  test("with no records, or none in its shard", async () => {
    expect((await check([], ...GATE)).status).toBe(1);
    expect(await check([SOUND], ...GATE, "--shard", "2/2")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("No summary was checked"),
    });
  });

  test("when a record failed in an earlier try", async () => {
    const [records, out] = [[SOUND, { source: SOURCE, summary: " " }], join(scratchFolder(), "run")];
    await check(records, "--out", out);
    expect((await check(records, "--out", out, ...GATE)).status).toBe(1);
  });

  test.each([
    ["above", [0.5, 0.51, null, Number.NaN, undefined], "above 0.5 in 4 of 5 summaries: 1, 2, 3, 4"],
    ["below", [0.5, 0.49, null, "1", 0, 0, 0, 0, 1], "below 0.5 in 7 of 9 summaries: 1, 2, 3, 4, 5, …"],
  ])("a figure %s its limit, or one that is no number", (side, values, objection) => {
    const gate = gateOn("figure", side, 0.5);
    for (const [i, figure] of values.entries()) gate.check({ figure }, String(i));
    expect(gate.objection()).toBe(`The figure is ${objection}`);
  });
});

test("without a gate or a run folder, a closed pipe is no failure", async () => {
  const running = check(Array(500).fill(SOUND));
  running.child.stdout.destroy();
  expect((await running).status).toBe(0);
});
