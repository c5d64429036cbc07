import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { listen, startHub, startProxy } from "../../test/support/hub-server.ts";
import { alteredCopy, loadTiny, tiny } from "../../test/support/tiny.ts";
import { headersFor } from "./hub-client.ts";
import { UnavailableModel } from "./hub-failures.ts";
import { HUB, HubSettings } from "./hub-settings.ts";

// Waits are recorded, and not waited.
const sleep = vi.hoisted(() => vi.fn(async () => {}));
vi.mock("node:timers/promises", () => ({ setTimeout: sleep }));

const ID = "tiny/t5";
const REPOSITORIES = { [ID]: tiny("t5-summarizer") };
const answering = (status, headers) => (_, response) => response.writeHead(status, headers).end();
const tokensIn = (requests) => [...new Set(requests.map(({ headers }) => headers.authorization))];

describe("a proxy", () => {
  test.each(["HTTP_PROXY", "http_proxy", "ALL_PROXY"])("in %s carries the whole download", async (name) => {
    const { origin, requests } = await startHub(REPOSITORIES);
    const proxy = await startProxy(origin);
    vi.stubEnv(name, proxy.origin.replace("http://", "me:secret@"));
    await loadTiny(ID);
    expect(proxy.tunnels.length).toBeGreaterThanOrEqual(new Set(requests.map(({ socket }) => socket)).size);
    expect(proxy.tunnels[0].headers["proxy-authorization"]).toBe(`Basic ${btoa("me:secret")}`);
  });

  test("in HTTPS_PROXY is asked for a secure endpoint, and its refusal is not taken for the Hub's", async () => {
    const { origin } = await startHub(REPOSITORIES);
    const proxy = await startProxy(origin, 403);
    vi.stubEnv("HF_ENDPOINT", origin.replace("http:", "https:"));
    vi.stubEnv("HTTPS_PROXY", proxy.origin);
    const error = await loadTiny(ID).catch((thrown) => thrown);
    expect(error.message).toMatch(/Proxy response \(403\).* and the proxy \(HTTPS_PROXY/);
    expect(error).not.toBeInstanceOf(UnavailableModel);
    expect(proxy.tunnels[0].url).toBe(new URL(origin).host);
  });

  test("is passed by for a host in NO_PROXY", async () => {
    const { origin } = await startHub(REPOSITORIES);
    const proxy = await startProxy(origin);
    vi.stubEnv("HTTP_PROXY", proxy.origin);
    vi.stubEnv("NO_PROXY", "example.org, 127.0.0.1");
    await loadTiny(ID);
    expect(proxy.tunnels).toEqual([]);
  });

  test("that is no address is named without its password, and does not stop a cached model", async () => {
    await startHub(REPOSITORIES);
    await loadTiny(ID);
    vi.stubEnv("HTTPS_PROXY", "http://me:secret@");
    await expect(loadTiny("tiny/other")).rejects.toThrow(/^HTTPS_PROXY(?!.*secret)/);
    await loadTiny(ID, { onWarning() {} });
  });
});

describe("a busy Hub", () => {
  test.each([
    [429, () => ({ "retry-after": "40" })],
    [503, () => ({ "retry-after": new Date(Date.now() + 40_000).toUTCString() })],
    [429, () => ({ ratelimit: '"resolvers";r=0;t=40' })],
  ])("is given the time that it asks for (%i, case %#)", async (status, headersOf) => {
    vi.setSystemTime(0);
    const troubles = [answering(status, headersOf())];
    await startHub(REPOSITORIES, (request, response) => troubles.shift()?.(request, response));
    const onNote = vi.fn();
    sleep.mockClear();
    await loadTiny(ID, { onNote }).finally(vi.useRealTimers);
    expect(sleep.mock.calls.map(([ms]) => ms)).toEqual([40_000]);
    expect(onNote).toHaveBeenCalledWith(expect.stringContaining("a wait of 40 s"));
  });

  test("is not waited for if that takes an hour, or if the model is cached", async () => {
    let trouble = answering(429, { "retry-after": "3600" });
    await startHub(REPOSITORIES, (request, response) => trouble?.(request, response));
    sleep.mockClear();
    await expect(loadTiny(ID)).rejects.toThrow("limiting requests: try again in 3600 s");
    trouble = undefined;
    await loadTiny(ID);
    trouble = answering(429, { "retry-after": "40" });
    await loadTiny(ID, { onWarning() {} });
    expect(sleep).not.toHaveBeenCalled();
  });
});

describe("the token", () => {
  test("is HF_TOKEN, else HUGGING_FACE_HUB_TOKEN, else the login, unless it is switched off", async () => {
    const { home, requests } = await startHub(REPOSITORIES);
    writeFileSync(join(home, "token"), "login\r\n");
    await loadTiny(ID);
    const variables = { HUGGING_FACE_HUB_TOKEN: "older", HF_TOKEN: "newer", HF_HUB_DISABLE_IMPLICIT_TOKEN: "1" };
    for (const [name, value] of Object.entries(variables)) {
      vi.stubEnv(name, value);
      await loadTiny(ID);
    }
    expect(tokensIn(requests)).toEqual(["Bearer login", "Bearer older", "Bearer newer", undefined]);
  });

  test("that has expired is left off, so that a public model still loads", async () => {
    const refuseToken = (request, response) => request.headers.authorization && answering(401)(request, response);
    const { home, requests } = await startHub(REPOSITORIES, refuseToken);
    writeFileSync(join(home, "token"), "expired");
    const onWarning = vi.fn();
    await loadTiny(ID, { onWarning });
    expect(requests.filter(({ headers }) => headers.authorization)).toHaveLength(1);
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining("run `hf auth login`")]]);
  });

  test("follows a mirror's redirect only if that leads to the Hub, but the download follows any", async () => {
    const { origin, requests } = await startHub(REPOSITORIES);
    const mirrored = [];
    const mirror = await listen((request, response) => {
      mirrored.push(request);
      response.writeHead(308, { location: origin + request.url }).end();
    });
    vi.stubEnv("HF_ENDPOINT", mirror.origin);
    vi.stubEnv("HF_TOKEN", "key");
    await loadTiny(ID);
    expect([tokensIn(mirrored), tokensIn(requests)]).toEqual([["Bearer key"], [undefined]]);
    expect(headersFor(`${HUB}/${ID}`, new HubSettings()).authorization).toBe("Bearer key");
  });
});

describe("a refusal says what it is", () => {
  const rejected = { "x-error-message": "Invalid credentials in Authorization header" };
  test.each([
    [401, rejected, /rejected the token in HF_TOKEN .*Invalid credentials.*hf auth login/, false],
    [401, { ...rejected, "x-error-code": "RepoNotFound" }, /rejected the token/, false],
    [403, { "x-error-code": "GatedRepo" }, /is gated\. Accept .* the token in HF_TOKEN has access/, true],
    [403, { "x-error-message": "Access to this resource is disabled." }, /refused access .* is disabled/, true],
    [404, { "x-error-code": "EntryNotFound" }, /has no config\.json/, true],
    [404, { "x-error-code": "RevisionNotFound" }, /no such revision/, true],
    [429, {}, /limiting requests/, false],
    [502, {}, /is down/, false],
  ])("%i %j", async (status, headers, message, isDefinite) => {
    await startHub(REPOSITORIES, answering(status, headers));
    vi.stubEnv("HF_TOKEN", "key");
    const error = await loadTiny(ID).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("Check the name");
    expect(error instanceof UnavailableModel).toBe(isDefinite);
  });

  test("also when it comes from storage, or the token is switched off", async () => {
    const refuseContent = (request, response) => request.method === "GET" && answering(403)(request, response);
    await startHub(REPOSITORIES, refuseContent);
    await expect(loadTiny(ID)).rejects.toThrow(/Cannot download .*HTTP 403/);
    await startHub(REPOSITORIES, answering(401, { "x-error-code": "GatedRepo" }));
    vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "true");
    await expect(loadTiny(ID)).rejects.toThrow("unset HF_HUB_DISABLE_IMPLICIT_TOKEN");
  });

  test("also when a shard is missing", async () => {
    const folder = alteredCopy("t5-summarizer");
    writeFileSync(join(folder, "model.safetensors.index.json"), '{"weight_map": {"shared.weight": "a.safetensors"}}');
    await startHub(
      { [ID]: folder },
      (request, response, { name }) => name === "model.safetensors" && answering(404)(request, response),
    );
    await expect(loadTiny(ID)).rejects.toThrow("tiny/t5 has no a.safetensors");
  });
});
