// A stand-in for the Hub on loopback, serving folders as repositories.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "./process.ts";

export const COMMIT = "c0ffee".padEnd(40, "0");

export async function listen(handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { origin: `http://127.0.0.1:${server.address().port}`, stop, server };
}

/** A proxy that tunnels to the server at `origin` and to no other. `tunnels` holds each request for one. */
export async function startProxy(origin, status = 200) {
  const { host, hostname, port } = new URL(origin);
  const tunnels = [];
  const proxy = await listen((_, response) => response.writeHead(405).end());
  proxy.server.on("connect", (request, client) => {
    tunnels.push(request);
    client.on("error", () => {});
    if (status !== 200 || request.url !== host)
      return client.end(`HTTP/1.1 ${status === 200 ? 403 : status} No\r\n\r\n`);
    const target = connect(Number(port), hostname, () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    target
      .on("error", () => client.destroy())
      .pipe(client)
      .pipe(target);
  });
  return { origin: proxy.origin, tunnels };
}

/** Whoever runs the tests may have set these. */
const VARIABLES = [
  ...["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH"],
  ...["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_HUB_DISABLE_IMPLICIT_TOKEN", "HF_HUB_DISABLE_SYMLINKS"],
  ...["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]),
];

/**
 * Points this process at a new hub and an empty cache. `interfere(request, response, file)` may answer a request
 * itself, by returning something truthy, or change the file's `headers`.
 */
export async function startHub(repositories, interfere = () => false) {
  const requests = [];
  const { origin, stop } = await listen((request, response) => {
    requests.push(request);
    const [, id, name] = /^\/(.+)\/resolve\/[^/]+\/(.+)$/.exec(request.url) ?? [];
    if (!repositories[id]) return response.writeHead(401, { "x-error-code": "RepoNotFound" }).end();
    const path = join(repositories[id], name);
    if (!existsSync(path)) return response.writeHead(404, { "x-error-code": "EntryNotFound" }).end();

    const bytes = readFileSync(path);
    const headers = { "x-repo-commit": COMMIT, etag: `"${createHash("sha256").update(bytes).digest("hex")}"` };
    if (interfere(request, response, { id, name, bytes, headers })) return;
    const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0);
    response
      .writeHead(from ? 206 : 200, { ...headers, "content-length": bytes.length - from })
      .end(bytes.subarray(from));
  });
  const home = scratchFolder();
  for (const name of VARIABLES) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_ENDPOINT", origin);
  vi.stubEnv("HF_HOME", home);
  return { origin, requests, stop, home, cache: join(home, "hub") };
}
