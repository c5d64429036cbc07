import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { stream } from "hono/streaming";
import { messageOf, SumscopeError } from "../errors.ts";
import { pageHtml } from "../report/html.ts";
import {
  type Answer,
  type AnswerLine,
  isLookedUp,
  type OnNews,
  REQUESTS,
  type TaskName,
} from "../report/workbench-api.ts";
import type { ModelThread } from "./model-thread.ts";

const LIMITS = { bodyBytes: 1_000_000, queue: 8 };
const JSON_LINES = "application/x-ndjson";
/** Any port will do, so that the workbench can be reached through a forwarded one. */
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;
const RUN = { title: "Workbench", command: "serve", settings: {} };
const MODEL_FIELDS = ["model", "lm", "otherModel", "checker", "coefficients"];

type Server = { Bindings: HttpBindings };

export function createRoutes(model: ModelThread): Hono<Server> {
  // Only a signature needs the default models to be looked up, so that waits until a program asks for one.
  let lookedUp: Promise<unknown> | undefined;
  async function status(): Promise<object> {
    if (![model.setup.explain, model.setup.ground].every(isLookedUp)) {
      lookedUp ??= model.run({ task: "lookUp" });
      await lookedUp;
    }
    const { explain, ground, methods, defaults } = model.setup;
    const { signature } = [explain, ground].find(isLookedUp) ?? explain;
    const models = { ...explain.models, checker: ground.models?.checker };
    return { models, signature, methods, defaults, limits: LIMITS, queued: model.line.length };
  }

  async function answer(context: Context<Server>, task: TaskName): Promise<Response> {
    const request = parseRequest(task, await context.req.text());
    if (model.line.length >= LIMITS.queue) {
      const message = `The model already has ${LIMITS.queue} requests to answer. Wait for one, or cancel one.`;
      return context.json({ error: message }, 429, { "Retry-After": "5" });
    }
    // The signal fires when the client goes away, which is how work is cancelled.
    const work = (onNews?: OnNews): Promise<Answer<object>> =>
      model.run({ task, request }, context.req.raw.signal, onNews);

    if (!context.req.header("Accept")?.includes(JSON_LINES)) return context.json((await work()).result);
    context.header("Content-Type", JSON_LINES);
    return stream(context, async (body) => {
      const send = (line: AnswerLine<object>): Promise<unknown> => body.writeln(JSON.stringify(line));
      await work(send).then(send, (error: unknown) => send({ error: messageOf(error) }));
    });
  }

  const app = new Hono<Server>();
  app.use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false }), onlyFromThisMachine);
  app.get("/", (context) => context.html(pageHtml({ run: RUN, workbench: model.setup })));
  app.get("/api/status", async (context) => context.json(await status()));
  app.get("/api/setup", (context) => context.json(model.setup));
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
  if (!LOOPBACK.test(host)) refuse("The workbench answers only at localhost or 127.0.0.1. Use that address.", 403);
  if (origin !== undefined && origin !== `http://${host}`)
    refuse("The workbench answers only its own page, not pages of another origin.", 403);
  await next();
}

async function onlyJson({ req }: Context<Server>, next: Next): Promise<void> {
  if (!/^application\/json\b/i.test(req.header("Content-Type") ?? ""))
    refuse('Send the header "Content-Type: application/json".', 415);
  await next();
}

const limitBody = bodyLimit({
  maxSize: LIMITS.bodyBytes,
  onError: () => refuse(`The request is over ${LIMITS.bodyBytes / 1e6} MB. Send a shorter text.`, 413),
});

function parseRequest(task: TaskName, body: string): object {
  const { data, error } = REQUESTS[task].safeParse(parseJson(body));
  if (data) return data;
  const [issue] = error.issues;
  if (issue.code === "unrecognized_keys") {
    const [field] = issue.keys;
    if (MODEL_FIELDS.includes(field)) {
      refuse(`A request cannot choose "${field}": the workbench loads only the models named when it started.`);
    }
    refuse(`${task} takes no field "${field}". See docs/report.md for its fields.`);
  }
  if (issue.path.length === 0) refuse('The body must be a JSON object, such as {"source": "..."}.');
  return refuse(`The field "${issue.path.join(".")}" is wrong. ${issue.message}.`);
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return refuse('The body is not valid JSON. Send an object, such as {"source": "..."}.');
  }
}

function refuse(message: string, status: HTTPException["status"] = 400): never {
  throw new HTTPException(status, { message });
}
