import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { codeOf, messageOf, option, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { ModelThread } from "./model-thread.ts";
import { createRoutes } from "./routes.ts";

const HOST = "127.0.0.1";

/** Looks up the models that are named, and serves the workbench until the process ends. Returns its address. */
export async function serve(thread: URL, settings: object, port: number, observer: Observer): Promise<string> {
  let listener: RequestListener = (_, response) => {
    response.writeHead(503, { "Content-Type": "application/json", "Retry-After": "5" });
    response.end(JSON.stringify({ error: "The workbench is still starting. Try again in a moment." }));
  };
  // The port is taken first, so that a clash is reported before the Hub is asked for anything.
  const server = createServer((request, response) => listener(request, response)).listen(port, HOST);
  await once(server, "listening").catch((error: unknown) => {
    const reason = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new SumscopeError(
      `Cannot listen on port ${port}: ${reason}. Name another with ${option("port")}, or 0 for any free one.`,
    );
  });
  try {
    const model = new ModelThread(thread, settings);
    await model.nextAnswer((news) => {
      if ("note" in news) observer.onNote?.(news.note);
      if ("warning" in news) warn(observer, news.warning);
      if ("progress" in news) observer.onProgress?.(news.progress.task, news.progress.share);
    });
    listener = getRequestListener(createRoutes(model).fetch);
  } catch (error) {
    server.close().closeAllConnections();
    throw error;
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}
