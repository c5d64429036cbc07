import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { ground } from "../../src/index.ts";
import { readLines, sumscope } from "../support/process.ts";
import { MODEL_FLAGS, sharedServer } from "../support/serving.ts";
import { DOCUMENTS, expectScores, loadTiny, tiny } from "../support/tiny.ts";

const address = sharedServer();
const [{ source, summary }] = DOCUMENTS;
/** What Transformers computed for the same document. */
const [EXPECTED] = readLines(tiny("bart-summarizer+bart-pretrained.jsonl"));
/** Many minutes of work, so a test that waits for it to end would time out. */
const SLOW = { source, summary: `${summary} `.repeat(25), methods: ["integrated-gradients"], allDecisions: true };

async function open(route, body, headers = {}) {
  const options = {
    method: body === undefined ? "GET" : "POST",
    agent: false,
    headers: { "Content-Type": "application/json", ...headers },
  };
  const sent = request(new URL(route, await address()), options).on("error", () => {});
  onTestFinished(() => void sent.destroy());
  sent.end(typeof body === "object" ? JSON.stringify(body) : body);
  const [response] = await once(sent, "response");
  return response;
}

async function call(...args) {
  const response = await open(...args);
  return { status: response.statusCode, body: await json(response) };
}

/** Starts a streamed request, and reads it until a line matches. */
async function stream(route, body) {
  const response = await open(route, body, { Accept: "application/x-ndjson" });
  const lines = createInterface(response)
    .on("error", () => {})
    [Symbol.asyncIterator]();
  async function until(wanted) {
    for (;;) {
      const line = JSON.parse((await lines.next()).value);
      if (wanted(line)) return line;
    }
  }
  return { until, cancel: () => response.destroy() };
}

const queued = () => expect.poll(async () => (await call("api/status")).body.queued, { timeout: 60_000 });

test("each route agrees with Transformers", async () => {
  expect((await call("api/summarize", { source })).body.summaryTokens).toEqual(EXPECTED.generatedIds);

  const { decisions } = (await call("api/explain", { source, summary, methods: [] })).body;
  expect(decisions.map(({ mode }) => mode)).toEqual(EXPECTED.decisions.map(({ mode }) => mode));

  const scored = (await call("api/probabilities", { source, summary })).body.decisions;
  expectScores(
    scored.map(({ p }) => p),
    EXPECTED.decisions.map(({ p }) => p.full),
  );
  const emptied = (await call("api/probabilities", { source: "", summary })).body.decisions;
  expectScores(
    emptied.map(({ p }) => p),
    EXPECTED.decisions.map(({ p }) => p.empty),
  );

  const { attribution } = (await call("api/attribute", { source, summary, decision: 3, method: "occlusion" })).body;
  expectScores(attribution.occlusion, EXPECTED.decisions[3].attribution.occlusion);
});

test("ground answers as the library does, with its caveats, for a given summary or the model's own", async () => {
  const warnings = [];
  const options = { onWarning: (warning) => warnings.push(warning) };
  const expected = await ground(await loadTiny("bart-summarizer"), { source, summary }, options);
  const streamed = await stream("api/ground", { source, summary });
  await streamed.until(({ progress }) => progress);
  const { signature, notes, ...result } = (await streamed.until((line) => line.result ?? line.error)).result;
  expect(result).toEqual(expected);
  expect(signature).toMatch(/^ground\|/);
  expect(notes).toEqual([expect.stringMatching(/fitted for/)]);
  expect(warnings).toContain(notes[0]);

  expect((await call("api/ground", { source })).body).toMatchObject({ summaryTokens: EXPECTED.generatedIds, notes });
});

test.each([
  ["another host's name", ["api/status", undefined, { Host: "workbench.example" }], 403, /only at localhost/],
  ["a name that starts like loopback", ["", undefined, { Host: "127.0.0.1.example" }], 403, /only at localhost/],
  ["another origin", ["api/summarize", { source }, { Origin: "https://site.example" }], 403, /its own page/],
  ["a page on another port", ["api/summarize", { source }, { Origin: "http://127.0.0.1:1" }], 403, /its own page/],
  ["a form's content type", ["api/summarize", { source }, { "Content-Type": "text/plain" }], 415, /application\/json/],
  ["a large body", ["api/summarize", { source: "a".repeat(1_000_001) }], 413, /over 1 MB/],
  [
    "a large body of unstated size",
    ["api/summarize", { source: "a".repeat(1_000_001) }, { "Transfer-Encoding": "chunked" }],
    413,
    /over 1 MB/,
  ],
  ["another model", ["api/explain", { source, model: tiny("t5-summarizer") }], 400, /only the models named/],
  ["other coefficients", ["api/ground", { source, coefficients: "t5-small" }], 400, /cannot choose "coefficients"/],
  ["an empty summary to ground", ["api/ground", { source, summary: " " }], 422, /summary is empty/],
  ["broken JSON", ["api/explain", "{"], 400, /not valid JSON/],
  ["a missing field", ["api/probabilities", { source }], 400, /"summary"/],
  ["an unknown method", ["api/explain", { source, methods: ["lime"] }], 400, /"methods.0".*occlusion/],
  ["an empty source", ["api/explain", { source: " " }], 422, /source is empty/],
  [
    "a token past the end",
    ["api/attribute", { source, summary, decision: 999, method: "lead" }],
    422,
    /no decision 999/,
  ],
  ["a wrong verb", ["api/explain"], 405, /POST/],
  ["a wrong route", ["api/score"], 404, /\/api\/explain/],
])("%s is refused with a reason", async (_, args, status, reason) => {
  expect(await call(...args)).toEqual({ status, body: { error: expect.stringMatching(reason) } });
});

test("a busy model leaves the server answering, bounds its queue, and stops when the client leaves", async () => {
  const slow = await stream("api/explain", SLOW);
  await slow.until(({ progress }) => progress?.task === "integrated-gradients");
  const waiting = [];
  for (let ahead = 1; ahead < 8; ahead++) {
    waiting.push(await stream("api/probabilities", { source, summary }));
    expect(await waiting.at(-1).until(() => true)).toEqual({ ahead });
  }
  expect((await call("api/status")).body).toMatchObject({ queued: 8, limits: { queue: 8 } });
  expect(await call("api/summarize", { source })).toMatchObject({
    status: 429,
    body: { error: expect.stringMatching(/8 requests/) },
  });

  for (const each of waiting.slice(0, -1)) each.cancel();
  await queued().toBe(2);
  slow.cancel();
  const { result } = await waiting.at(-1).until((line) => line.result ?? line.error);
  expectScores(
    result.decisions.map(({ p }) => p),
    EXPECTED.decisions.map(({ p }) => p.full),
  );
  await queued().toBe(0);
});

test("it listens on loopback, and says why it cannot start", async () => {
  const { hostname, port } = new URL(await address());
  expect(hostname).toBe("127.0.0.1");
  expect(await sumscope(["serve", ...MODEL_FLAGS, "--port", port])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/in use.*--port/),
  });
  const wrong = await sumscope(["serve", "--model", tiny("t5-summarizer"), "--preset", "released", "--port", "0"]);
  expect(wrong).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/needs a BART summarizer/) });
  const missing = await sumscope(["serve", ...MODEL_FLAGS, "--coefficients", "none.json", "--port", "0"]);
  expect(missing).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/no coefficients "none.json"/),
  });
});
