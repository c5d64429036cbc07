// What reaches a terminal, and what happens when the output or the temporary folder cannot be written.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compareRuns, correlate, createCorpus, faithfulness } from "../../src/index.ts";
import { formatTable } from "../../src/terminal/format.ts";
import { CLI, node, run, scratchFolder, sumscope, until } from "../support/process.ts";
import { countResults, HELD_RECORD, HOLD_RECORD, MODEL } from "../support/runs.ts";

const PAIR = JSON.stringify({ summary: "a b ".repeat(1000), reference: "a" });
const unix = process.platform !== "win32";

test("a table keeps a row on one line, and lines up by the columns that a terminal gives", () => {
  const names = ["a\nb", "a\u202eb", "\x1b[2J", "日本", "e\u0301", "👩‍👩‍👧", "한".normalize("NFD")];
  expect(formatTable(names.map((name) => [name, "1"])).split("\n")).toEqual([
    "a b   1",
    "a b   1",
    " [2J  1",
    "日本  1",
    "e\u0301     1",
    "👩‍👩‍👧    1",
    `${"한".normalize("NFD")}    1`,
  ]);
});

test("CSV and JSON reach a terminal without its controls, and a pipe as they are", async () => {
  const summary = "a\x1b]0;title\x07 \x9b2J \u202eb";
  const input = JSON.stringify({ summary, reference: "a" });
  const asTerminal = "--import=data:text/javascript,process.stdout.isTTY=true";
  const [csv, json] = await Promise.all(
    ["--csv", "--json"].map((flag) => node([asTerminal, CLI, "score", flag], { input })),
  );
  expect(csv.stdout + json.stdout).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(json.stdout).summary).toBe(summary);
  expect((await sumscope(["score", "--csv"], { input })).stdout).toContain(summary);
});

test("a record that summarize fails on keeps its line, but not in JSON", async () => {
  const summarize = async (...flags) => {
    const input = ["Rain fell.", "", "The dam held."].map((source) => JSON.stringify({ source })).join("\n");
    return (await sumscope(["summarize", ...MODEL, ...flags], { input })).stdout.split("\n").map(Boolean);
  };
  expect([await summarize(), await summarize("--json")]).toEqual([
    [true, false, true, false],
    [true, true, false],
  ]);
});

describe.runIf(unix)("a clear message comes from", () => {
  const inShell = (script, cwd, ...flags) =>
    run("bash", ["-c", script, "-", process.execPath, CLI, "score", ...flags], { input: PAIR, cwd });
  const failure = (message) => ({ status: 1, stderr: expect.stringMatching(new RegExp(`^error: ${message}.*\\n$`)) });

  test("a disk that takes only part of the last line", async () => {
    const full = await inShell('ulimit -f 1; exec "$@" > out.jsonl', scratchFolder(), "--json");
    expect(full).toMatchObject(failure("Cannot write the output \\(EFBIG"));
  });

  test.runIf(process.platform === "linux")("a full device, though one for the notes stops nothing", async () => {
    expect(await inShell('"$@" > /dev/full', scratchFolder())).toMatchObject(
      failure("Cannot write the output \\(ENOSPC"),
    );
    const out = join(scratchFolder(), "run");
    expect([(await inShell('"$@" 2> /dev/full', undefined, "--out", out)).status, countResults(out)]).toEqual([0, 1]);
  });

  test("a temporary folder that is full or cannot be written, which is left empty", async () => {
    const folder = scratchFolder();
    for (const script of ['ulimit -f 1; TMPDIR=. exec "$@"', 'TMPDIR=absent "$@"']) {
      expect(await inShell(script, folder, "--csv")).toMatchObject(
        failure("Cannot write in the temporary folder.*TMPDIR"),
      );
    }
    expect(readdirSync(folder)).toEqual([]);
  });
});

test.runIf(unix).each(["SIGINT", "SIGTERM"])("%s waits for no record, and leaves no lock", async (signal) => {
  const out = join(scratchFolder(), "run");
  const running = sumscope(["score", "--out", out], { input: `${PAIR}\n${HELD_RECORD}`, env: HOLD_RECORD });
  await until(() => running.output.stderr.includes("holding"));
  running.child.kill(signal);
  expect(await running).toMatchObject({ status: null, stderr: expect.stringContaining("repeat the command to go on") });
  expect([countResults(out), readdirSync(out).filter((name) => name.startsWith("."))]).toEqual([1, []]);
});

test("too many resamples are refused before any work", async () => {
  const huge = { resamples: 1e12 };
  expect(() => createCorpus(huge)).toThrow("at most 1000000");
  expect(() => correlate([], huge)).toThrow("at most 1000000");
  await expect(faithfulness("absent", huge)).rejects.toThrow("at most 1000000");
  await expect(compareRuns("absent", "absent", huge)).rejects.toThrow("resamples");
  for (const command of ["score --resamples 99999999999", "rouge155 -r 99999999999 absent.xml"]) {
    expect(await sumscope(command.split(" "), { input: PAIR })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("1000000"),
    });
  }
});
