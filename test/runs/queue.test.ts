import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "../../scripts/free-port.mjs";
import { fixture, parseLines, readJson, readLines, run, scratchFolder, sumscope, until } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { countResults, filesOf, HELD_RECORD, HOLD_RECORD, RECORDS, runUndisturbed } from "../support/runs.ts";
import { inventing, REVIEW_FLAGS, sound, sources, writeFiles } from "../support/systems.ts";
import { tiny } from "../support/tiny.ts";

const SERVER = ["redis-server", "valkey-server"].find((name) => spawnSync(name, ["--version"]).status === 0);
if (!SERVER) console.warn("Skipping the tests of --queue: install redis-server to run them.");

/** Ends a process with the test. */
function owned(running) {
  onTestFinished(async () => {
    running.child.kill("SIGKILL");
    await running;
  });
  return running;
}

async function startQueue(...flags) {
  const [port, dir] = [await freePort(), scratchFolder()];
  const queue = `redis://127.0.0.1:${port}`;
  async function startServer() {
    const settings = [
      "--bind",
      "127.0.0.1",
      "--port",
      port,
      "--dir",
      dir,
      "--appendonly",
      "yes",
      "--appendfsync",
      "everysec",
    ];
    const server = owned(run(SERVER, [...settings, ...flags]));
    await until(() => server.output.stdout.includes("Ready to accept connections"));
    return { server };
  }
  const startWorker = (options) =>
    owned(sumscope(["worker", "--queue", queue, "--threads", "1", "--lease", "3"], options));
  const ask = async (...command) =>
    (await run(SERVER.replace("server", "cli"), ["-p", port, ...command])).stdout.trim();
  const keys = () => ask("keys", "bull:{sumscope}:r*");
  return { queue, startServer, startWorker, ask, keys, ...(await startServer()) };
}

async function kill(running) {
  running.child.kill("SIGKILL");
  await running;
}

test.skipIf(!SERVER)("a cluster takes a run, at any of its nodes", async () => {
  const startNode = async () => {
    const bus = await freePort();
    return { bus, ...(await startQueue("--cluster-enabled", "yes", "--cluster-port", bus)) };
  };
  const [holder, other] = [await startNode(), await startNode()];
  await holder.ask("cluster", "addslotsrange", 0, 16383);
  await other.ask("cluster", "meet", "127.0.0.1", new URL(holder.queue).port, holder.bus);
  for (const { ask } of [holder, other]) await until(async () => (await ask("cluster", "info")).includes("state:ok"));
  other.startWorker();
  const input = toLines([{ summary: "It held.", reference: "It held." }]);
  const { stdout, stderr } = await sumscope(["score", "--json", "--queue", other.queue], { input });
  expect(parseLines(stdout), stderr).toMatchObject([{ scores: { rouge1: { f1: 1 } } }]);
});

describe.skipIf(!SERVER)("a run through the queue", () => {
  const home = mkdtempSync(join(tmpdir(), "sumscope-"));
  let expected = {};
  beforeAll(async () => {
    expected = await runUndisturbed(home);
  }, 120_000);
  afterAll(() => rmSync(home, { recursive: true }));

  async function expectUndisturbed(running, out) {
    const { stdout, stderr } = await running;
    expect(stdout, stderr).toBe(expected.stdout);
    expect(filesOf(out)).toEqual(expected.files);
  }

  test("survives a worker's death, and leaves nothing behind", async () => {
    const { queue, startWorker, keys } = await startQueue();
    const out = join(scratchFolder(), "run");
    const first = startWorker();
    const running = owned(sumscope([...expected.command, "--queue", queue, "--out", out]));
    await until(() => countResults(out) >= 3);
    await kill(first);
    expect(countResults(out)).toBeLessThan(RECORDS - 2);

    const others = [startWorker({ cwd: home }), startWorker()];
    await expectUndisturbed(running, out);
    expect(await keys()).toBe("");
    for (const { child } of others) child.kill("SIGTERM");
    expect((await Promise.all(others)).map(({ status }) => status)).toEqual([0, 0]);
  });

  test("cites as a local run does", async () => {
    const { queue, startWorker } = await startQueue();
    startWorker();
    const command = [...expected.command, "--limit", "2", "--cite-method", "shapley"];
    const { stdout } = await owned(sumscope([...command, "--queue", queue]));
    expect(stdout).toContain('"citations":[{');
    expect(stdout).toBe((await sumscope(command)).stdout);
  });

  test("reviews several files", async () => {
    const { queue, startWorker } = await startQueue();
    startWorker();
    const files = writeFiles(scratchFolder(), { sources: sources(6), old: sound(6), new: inventing(6) });
    const command = ["review", files.old, files.new, "--join", files.sources, ...REVIEW_FLAGS, "--queue", queue];
    expect((await owned(sumscope(command))).stdout).toMatch(/^new is worse than old in support.* -0\.77 /s);
  });

  test("is worked on in the run's precision", async () => {
    const { queue, startWorker } = await startQueue();
    const command = [...expected.command, "--limit", "1", "--precision", "int8"];
    startWorker();
    const [local, queued] = await Promise.all([
      sumscope(command),
      owned(sumscope([...command, "--queue", queue, "--out", join(scratchFolder(), "run")])),
    ]);
    expect(queued.stdout, queued.stderr).toBe(local.stdout);
    expect(local.stdout).toContain("decisions");
    expect(expected.stdout).not.toContain(local.stdout);
  });

  test("survives a restart of Redis, and its own death", async () => {
    const { queue, server, startServer, startWorker } = await startQueue();
    const out = join(scratchFolder(), "run");
    const command = [...expected.command, "--queue", queue, "--out", out];
    startWorker();
    const first = owned(sumscope(command));
    await until(() => countResults(out) >= 3);
    await kill(server);
    await until(() => first.output.stderr.includes("Lost the queue"));
    const before = countResults(out);
    expect(before).toBeLessThan(RECORDS - 8);

    await startServer();
    await until(() => countResults(out) >= before + 2);
    await kill(first);
    await expectUndisturbed(owned(sumscope(command)), out);
  });

  test("scores too, and passes on warnings", async () => {
    const { queue, startWorker } = await startQueue();
    const input = '{"summary": "кот спит", "reference": "кот"}\n{"summary": "a"}\n{"summary": "a b", "reference": "a"}';
    const flags = ["score", "--predictor", "summeval-coherence", "--profile", "rouge155"];
    startWorker();
    const [queued, local] = await Promise.all([
      sumscope([...flags, "--queue", queue], { input }),
      sumscope(flags, { input }),
    ]);
    expect(queued).toMatchObject({
      status: 1,
      stdout: local.stdout,
      stderr: expect.stringContaining("--profile unicode"),
    });
  });

  test("weighs BERTScore by the whole input's references, which no worker sees", async () => {
    const { queue, startWorker } = await startQueue();
    const { records, runs } = readJson(fixture("quality", "bertscore.json"));
    const { scores } = runs.find(({ family, options }) => family === "roberta" && options.idf);
    const flags = ["--metrics", "bertscore", "--idf", "--encoder", "roberta", "--encoder-layer", "3", "--json"];
    startWorker();
    const { stdout, stderr } = await sumscope(["score", "--profile", "rouge155", ...flags, "--queue", queue], {
      input: toLines(records),
      cwd: fixture("encoders"),
    });
    expect(
      parseLines(stdout).map((result) => result.scores.bertscore.f1),
      stderr,
    ).toEqual(scores.map(([, , f1]) => expect.closeTo(f1, 4)));
  });

  test.each([
    [["ground", "--checker"], { claims: [{ start: 2 }, { start: 18 }] }],
    [["align", "run", "--method", "contextual", "--encoder"], { method: "contextual" }],
  ])("does %j as a local run does", async (command, expected) => {
    const { queue, startWorker } = await startQueue();
    const input = toLines([{ source: "The ferry stops. A boat runs.", summary: "- A boat stops.\n- Zebras run." }]);
    const flags = [...command, "deberta", "--threads", "1", "--json"];
    startWorker();
    const [queued, local] = await Promise.all(
      [["--queue", queue], []].map((own) => sumscope([...flags, ...own], { input, cwd: fixture("encoders") })),
    );
    expect(parseLines(queued.stdout), queued.stderr).toMatchObject([expected]);
    expect(queued.stdout).toBe(local.stdout);
  });

  test("stops, with nothing marked as failed, if no worker can load its model", async () => {
    const { queue, startWorker } = await startQueue();
    const [model, out] = ["model", "run"].map((name) => join(scratchFolder(), name));
    cpSync(tiny("t5-summarizer"), model, { recursive: true });
    const running = owned(
      sumscope(["summarize", "--model", model, "--queue", queue, "--out", out], { input: "Rain." }),
    );
    await until(() => running.output.stderr.includes("Waiting for workers"));
    rmSync(model, { recursive: true });
    startWorker();
    expect(await running).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/A worker cannot take this run: .*not found/),
    });
    expect(filesOf(out)).toEqual(["", ""]);
  });

  test("names a server that is not there, without its password", async () => {
    const { queue, server } = await startQueue();
    await kill(server);
    const { status, stderr } = await sumscope(["worker", "--queue", queue.replace("//", "//:secret@")]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^error: Cannot reach the queue at 127.0.0.1:\d+ .*ECONNREFUSED[^@]*$/),
    ]);
  });
});

describe.skipIf(!SERVER)("a Redis with little memory", () => {
  const COUNT = 60;

  /** The records take 12 MB. BullMQ's own scripts and statistics take about 2. */
  async function setUp() {
    const redis = await startQueue();
    const [input, out] = ["in.jsonl", "run"].map((name) => join(scratchFolder(), name));
    const record = (id) => `${JSON.stringify({ id, summary: "a", reference: "a", note: "x".repeat(200_000) })}\n`;
    writeFileSync(input, Array.from({ length: COUNT }, (_, id) => record(id)).join(""));
    const used = async () => Number(/used_memory:(\d+)/.exec(await redis.ask("info", "memory"))[1]);
    const leaveRoom = async (bytes) => redis.ask("config", "set", "maxmemory", (await used()) + bytes);
    const score = () => owned(sumscope(["score", input, "--queue", redis.queue, "--out", out]));
    async function expectWhole(running) {
      const { status, stderr } = await running;
      expect(status, stderr).toBe(0);
      expect(readLines(join(out, "results.jsonl")).map(({ id }) => id)).toEqual([...Array(COUNT).keys()]);
    }
    return { ...redis, leaveRoom, score, expectWhole };
  }

  test("is given fewer records at once", async () => {
    const { leaveRoom, score, startWorker, expectWhole } = await setUp();
    await leaveRoom(6e6);
    const running = score();
    await until(() => running.output.stderr.includes("maxmemory"));
    startWorker();
    await expectWhole(running);
  });

  test("that is full of results lets a run resume, by collecting them first", async () => {
    const { ask, leaveRoom, score, startWorker, expectWhole } = await setUp();
    const first = score();
    await until(async () => (await ask("llen", "bull:{sumscope}:wait")) === String(COUNT));
    await kill(first);
    const worker = startWorker();
    await until(async () => (await ask("zcard", "bull:{sumscope}:completed")) === String(COUNT));
    await kill(worker);
    await leaveRoom(-1e6);
    await expectWhole(score());
  });

  test("that has no room at all is named by its setting", async () => {
    const { ask, score } = await setUp();
    await ask("config", "set", "maxmemory", "1");
    expect(await score()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/error: Redis has reached its maxmemory.*repeat the command to go on.\n$/),
    });
  });
});

test.skipIf(!SERVER)("a worker that is killed during a record takes its child with it", async () => {
  const { queue, startWorker } = await startQueue();
  const worker = startWorker({ env: HOLD_RECORD });
  owned(sumscope(["score", "--queue", queue], { input: HELD_RECORD }));
  await until(() => /holding \d+/.test(worker.output.stderr));
  const child = /holding (\d+)/.exec(worker.output.stderr)[1];
  await kill(worker);
  const state = async () => (await run("ps", ["-o", "stat=", "-p", child])).stdout.trim();
  await expect.poll(state, { timeout: 100_000 }).toMatch(/^(Z|$)/);
});

test.skipIf(!SERVER)("a worker in another folder goes on with an adapter's run, and finds its base", async () => {
  const { queue, startWorker } = await startQueue();
  const folder = scratchFolder();
  startWorker({ cwd: folder });
  const command = ["explain", tiny("documents.jsonl"), "--model", "t5", "--no-probe", "--method", "none"];
  const explain = (...flags) =>
    sumscope([...command, "--out", join(folder, "run"), ...flags], { cwd: fixture("adapters") });
  await explain("--limit", "1", "--threads", "1");
  const { status, stderr } = await explain("--limit", "2", "--queue", queue);
  expect([status, countResults(join(folder, "run"))], stderr).toEqual([0, 2]);
});

test("an address that is not Redis's is a wrong usage", async () => {
  expect(await sumscope(["worker", "--queue", "somewhere"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("redis://"),
  });
});
