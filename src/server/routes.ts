import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { stream } from "hono/streaming";
import { METHODS } from "../attribution/methods.ts";
import { messageOf, SumscopeError } from "../errors.ts";
import { pageHtml } from "../report/html.ts";
import {
  type Answer,
  type AnswerLine,
  isLookedUp,
  type News,
  type Setup,
  type TaskName,
} from "../report/workbench-api.ts";
import type { Listener, ModelThread } from "./model-thread.ts";
import { createQueue } from "./queue.ts";
import { parseRequest, REQUESTS } from "./requests.ts";

const LIMITS = { bodyBytes: 1_000_000, queue: 8 };
const JSON_LINES = "application/x-ndjson";
/** Any port will do, so that the workbench can be reached through a forwarded one. */
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;
const RUN = { title: "Workbench", command: "serve", settings: {} };
/** For work that no client waits to hear of, or can cancel. */
const UNHEARD: Listener = { signal: new AbortController().signal, onNews() {} };

type Server = { Bindings: HttpBindings };

export function createRoutes(model: ModelThread): Hono<Server> {
  const queue = createQueue();

  function setup(): Setup {
    const { methods, allDecisions } = model.descriptions().explain.settings as Setup["defaults"];
    return { ...model.descriptions(), methods: Object.keys(METHODS), defaults: { methods, allDecisions } };
  }

  // Only a signature needs the default models to be looked up, so that waits until a program asks for one.
  let lookedUp: Promise<unknown> | undefined;
  async function status(): Promise<object> {
    const known = model.descriptions();
    if (![known.explain, known.ground].every(isLookedUp)) {
      lookedUp ??= queue.add(() => model.run("lookUp", {}, UNHEARD), UNHEARD);
      await lookedUp;
    }
    const { explain, ground, methods, defaults } = setup();
    const { signature } = [explain, ground].find(isLookedUp) ?? explain;
    const models = { ...explain.models, checker: ground.models?.checker };
    return { models, signature, methods, defaults, limits: LIMITS, queued: queue.length() };
  }

  async function answer(context: Context<Server>, task: TaskName): Promise<Response> {
    const request = parseRequest(task, await context.req.text());
    if (queue.length() >= LIMITS.queue) {
      const message = `The model already has ${LIMITS.queue} requests to answer. Wait for one, or cancel one.`;
      return context.json({ error: message }, 429, { "Retry-After": "5" });
    }
    // The signal fires when the client goes away, which is how work is cancelled.
    const { signal } = context.req.raw;
    const work = (onNews: (news: News) => void): Promise<Answer<object>> =>
      queue.add(() => model.run(task, request, { signal, onNews }), { signal, onNews });

    if (!context.req.header("Accept")?.includes(JSON_LINES)) return context.json((await work(() => {})).result);
    context.header("Content-Type", JSON_LINES);
    return stream(context, async (body) => {
      const send = (line: AnswerLine<object>): Promise<unknown> => body.writeln(JSON.stringify(line));
      await work(send).then(send, (error: unknown) => send({ error: messageOf(error) }));
    });
  }

  const app = new Hono<Server>();
  app.use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false }), onlyFromThisMachine);
  app.get("/", (context) => context.html(pageHtml({ run: RUN, workbench: setup() })));
  app.get("/api/status", async (context) => context.json(await status()));
  app.get("/api/setup", (context) => context.json(setup()));
  for (const task of Object.keys(REQUESTS) as TaskName[]) {
    app.post(`/api/${task}`, onlyJson, limitBody, (context) => answer(context, task));
    app.all(`/api/${task}`, (context) => context.json({ error: "Use POST for this route." }, 405, { Allow: "POST" }));
  }
  app.notFound((context) => {
    const routes = ["status", "setup", ...Object.keys(REQUESTS)].map((name) => `/api/${name}`).join(", ");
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
