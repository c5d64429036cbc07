import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { COMMIT, listen, startHub } from "../../test/support/hub-server.ts";
import { scratchFolder } from "../../test/support/process.ts";
import { DOCUMENTS, loadTiny, tiny } from "../../test/support/tiny.ts";
import { summarize } from "../index.ts";
import { openRepository } from "./repository.ts";

const ID = "tiny/t5";
const REPOSITORIES = { [ID]: tiny("t5-summarizer") };
const WEIGHTS = readFileSync(join(tiny("t5-summarizer"), "model.safetensors"));

const fetchWeights = async (observer = {}) => (await openRepository(ID, observer)).find("model.safetensors");
const isWeightsGet = ({ method, url }) => method === "GET" && url.endsWith("model.safetensors");
const expectWeights = (path) => expect(readFileSync(path).equals(WEIGHTS)).toBe(true);

test("a model loads by id into the standard cache, and runs from behind its links", async () => {
  const { cache, requests } = await startHub(REPOSITORIES);
  const shares = [];
  const model = await loadTiny(ID, { onProgress: (task, share) => task.includes("safetensors") && shares.push(share) });
  const local = await loadTiny("t5-summarizer");
  expect((await summarize(model, DOCUMENTS[0])).summary).toBe((await summarize(local, DOCUMENTS[0])).summary);
  expect([model.revision, shares[0], shares.at(-1)]).toEqual([COMMIT, 0, 1]);

  const root = join(cache, "models--tiny--t5");
  expect(readFileSync(join(root, "refs", "main"), "utf8")).toBe(COMMIT);
  expect(lstatSync(join(root, "snapshots", COMMIT, "model.safetensors")).isSymbolicLink()).toBe(true);
  expectWeights(join(root, "blobs", createHash("sha256").update(WEIGHTS).digest("hex")));

  requests.length = 0;
  await loadTiny(ID);
  expect(requests.map(({ method }) => method)).toEqual(["HEAD"]);
});

test("HF_HUB_CACHE comes before HF_HOME", async () => {
  await startHub(REPOSITORIES);
  const elsewhere = scratchFolder();
  vi.stubEnv("HF_HUB_CACHE", elsewhere);
  expect(await fetchWeights()).toContain(elsewhere);
  vi.stubEnv("SCRATCH", elsewhere);
  vi.stubEnv("HF_HUB_CACHE", "$SCRATCH/models");
  expect(await fetchWeights()).toContain(join(elsewhere, "models"));
});

test.each(["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])(
  "%s makes no request, and says what is not cached",
  async (name) => {
    const { requests } = await startHub(REPOSITORIES);
    await loadTiny(ID);
    requests.length = 0;
    vi.stubEnv(name, "1");
    await loadTiny(ID);
    await expect(loadTiny("tiny/other")).rejects.toThrow(new RegExp(`not in the cache .* Unset ${name}`));
    expect(requests).toEqual([]);
  },
);

test("with no network, a cached model loads with a warning and another gets a clear error", async () => {
  const { stop } = await startHub(REPOSITORIES);
  await loadTiny(ID);
  stop();
  const onWarning = vi.fn();
  await loadTiny(ID, { onWarning });
  expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("cached copy is used"));
  await expect(loadTiny("tiny/other")).rejects.toThrow(
    /Cannot download tiny\/other .*ECONNREFUSED.* Check the network/,
  );
});

test("an unknown model and a gated one are told apart, and the token opens the gate", async () => {
  const { home } = await startHub(
    REPOSITORIES,
    ({ headers }, response) =>
      headers.authorization !== "Bearer key" && response.writeHead(401, { "x-error-code": "GatedRepo" }).end(),
  );
  await expect(loadTiny("tiny/other")).rejects.toThrow(/tiny\/other was not found/);
  await expect(loadTiny(ID)).rejects.toThrow(/is gated\. Accept its terms .* set HF_TOKEN/);
  vi.stubEnv("HF_TOKEN", "key");
  expectWeights(await fetchWeights());
  vi.stubEnv("HF_TOKEN", "");
  writeFileSync(join(home, "token"), "key\n");
  await loadTiny(ID);
});

test("a redirect to storage is followed, without the token", async () => {
  const seen = [];
  const storage = await listen((request, response) => {
    seen.push(request.headers.authorization);
    response.end(WEIGHTS);
  });
  await startHub(REPOSITORIES, (_, response, { name, bytes, headers }) => {
    const linked = { "x-repo-commit": COMMIT, "x-linked-etag": headers.etag, "x-linked-size": bytes.length };
    return name === "model.safetensors" && response.writeHead(302, { ...linked, location: storage.origin }).end();
  });
  vi.stubEnv("HF_TOKEN", "key");
  expectWeights(await fetchWeights());
  expect(seen).toEqual([undefined]);
});

test("a download survives a server error, a broken connection and a stall, resuming where it was", async () => {
  const troubles = [
    (response) => response.writeHead(503).end(),
    (response) => response.write(WEIGHTS.subarray(0, 1000), () => setTimeout(() => response.destroy(), 300)),
    () => {},
  ];
  const { requests } = await startHub(REPOSITORIES, (request, response) => {
    const trouble = isWeightsGet(request) && troubles.shift();
    if (trouble) trouble(response);
    return trouble;
  });
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "2");
  expectWeights(await fetchWeights());
  expect(requests.filter(isWeightsGet).at(-1).headers.range).toBe("bytes=1000-");
});

test.each([
  ["short", WEIGHTS.subarray(0, 500), "closed early"],
  ["wrong", Buffer.alloc(WEIGHTS.length), "checksum"],
])("content that is always %s never passes for the file", async (_, content, cause) => {
  const { cache } = await startHub(REPOSITORIES, (request, response) => isWeightsGet(request) && response.end(content));
  await expect(fetchWeights()).rejects.toThrow(cause);
  const root = join(cache, "models--tiny--t5");
  expect(existsSync(join(root, "snapshots", COMMIT, "model.safetensors"))).toBe(false);
  expect(readdirSync(join(root, "blobs")).filter((name) => !name.endsWith(".incomplete"))).toEqual([]);
});

test("what a killed process left is resumed", async () => {
  const { cache, requests } = await startHub(REPOSITORIES);
  const blobs = join(cache, "models--tiny--t5", "blobs");
  const etag = createHash("sha256").update(WEIGHTS).digest("hex");
  mkdirSync(blobs, { recursive: true });
  writeFileSync(join(blobs, `${etag}.${hostname()}.99999999.0.incomplete`), WEIGHTS.subarray(0, 777));
  expectWeights(await fetchWeights());
  expect(requests.find(isWeightsGet).headers.range).toBe("bytes=777-");
  expect(readdirSync(blobs)).toEqual([etag]);
});

test("names that would lead out of the cache are refused", async () => {
  await startHub(REPOSITORIES, (_, response) => response.writeHead(200, { "x-repo-commit": "../x", etag: "a" }).end());
  await expect(fetchWeights()).rejects.toThrow("did not answer as the Hub does");
  await expect(loadTiny("tiny/t5@../x")).rejects.toThrow("neither a folder nor a Hub id");
});
