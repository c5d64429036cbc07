import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { stream } from "hono/streaming";
import { METHODS } from "../attribution/methods.ts";
import { messageOf, SumscopeError } from "../errors.ts";
import type { ExplainSettings } from "../jobs/explain/options.ts";
import { pageHtml } from "../report/html.ts";
import type { AnswerLine, News, TaskName, WorkbenchStatus } from "../report/workbench-api.ts";
import type { ModelThread } from "./model-thread.ts";
import { createQueue } from "./queue.ts";
import { parseRequest, REQUESTS } from "./requests.ts";

const LIMITS = { bodyBytes: 1_000_000, queue: 8 };
const JSON_LINES = "application/x-ndjson";
/** Any port will do, so that the workbench can be reached through a forwarded one. */
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;

type Server = { Bindings: HttpBindings };

export function createRoutes(model: ModelThread): Hono<Server> {
  const { description } = model;
  const { methods, allDecisions } = description.settings as ExplainSettings;
  const status: WorkbenchStatus = {
    models: description.models ?? {},
    signature: description.signature,
    methods: Object.keys(METHODS),
    defaults: { methods, allDecisions },
    limits: LIMITS,
  };
  const page = pageHtml({ run: { ...description, title: "Workbench", command: "serve" }, workbench: status });
  const queue = createQueue();

  async function answer(context: Context<Server>, task: TaskName): Promise<Response> {
    const request = parseRequest(task, await context.req.text());
    if (queue.length() >= LIMITS.queue) {
      const message = `The model already has ${LIMITS.queue} requests to answer. Wait for one, or cancel one.`;
      return context.json({ error: message }, 429, { "Retry-After": "5" });
    }
    // The signal fires when the client goes away, which is how work is cancelled.
    const { signal } = context.req.raw;
    const work = (onNews: (news: News) => void): Promise<object> =>
      queue.add(() => model.run(task, request, { signal, onNews }), { signal, onNews });

    if (!context.req.header("Accept")?.includes(JSON_LINES)) return context.json(await work(() => {}));
    context.header("Content-Type", JSON_LINES);
    return stream(context, async (body) => {
      const send = (line: AnswerLine<object>): Promise<unknown> => body.writeln(JSON.stringify(line));
      await work(send).then(
        (result) => send({ result }),
        (error: unknown) => send({ error: messageOf(error) }),
      );
    });
  }

  const app = new Hono<Server>();
  app.use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false }), onlyFromThisMachine);
  app.get("/", (context) => context.html(page));
  app.get("/api/status", (context) => context.json({ ...status, queued: queue.length() }));
  for (const task of Object.keys(REQUESTS) as TaskName[]) {
    app.post(`/api/${task}`, onlyJson, limitBody, (context) => answer(context, task));
    app.all(`/api/${task}`, (context) => context.json({ error: "Use POST for this route." }, 405, { Allow: "POST" }));
  }
  app.notFound((context) => {
    const routes = ["status", ...Object.keys(REQUESTS)].map((name) => `/api/${name}`).join(", ");
    return context.json({ error: `There is no such route. The routes are: ${routes}.` }, 404);
  });
  app.onError((error, context) => {
    const code = error instanceof HTTPException ? error.status : error instanceof SumscopeError ? 422 : 500;
    return context.json({ error: error.message }, code);
  });
  return app;
}

/** Another site's page can reach loopback through the user's browser: by a name of its own, or with its own Origin. */
async function onlyFromThisMachine({ env }: Context<Server>, next: Next): Promise<void> {
  const { host = "", origin } = env.incoming.headers;
  if (!LOOPBACK.test(host)) {
    throw new HTTPException(403, {
      message: "The workbench answers only at localhost or 127.0.0.1. Use that address.",
    });
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HTTPException(403, { message: "The workbench answers only its own page, not pages of another origin." });
  }
  await next();
}

async function onlyJson({ req }: Context<Server>, next: Next): Promise<void> {
  if (!/^application\/json\b/i.test(req.header("Content-Type") ?? "")) {
    throw new HTTPException(415, { message: 'Send the header "Content-Type: application/json".' });
  }
  await next();
}

const limitBody = bodyLimit({
  maxSize: LIMITS.bodyBytes,
  onError: (context) =>
    context.json({ error: `The request is over ${LIMITS.bodyBytes / 1e6} MB. Send a shorter text.` }, 413),
});
