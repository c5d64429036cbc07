// One question to an OpenAI-compatible server: what is sent, when it is tried again, and what a failure may say.
import querystring from "node:querystring";
import { setTimeout } from "node:timers/promises";
import OpenAI, { APIError } from "openai";
import { z } from "zod";
import { messageOf, option, SumscopeError, UsageError } from "../errors.ts";
import { tryJson } from "../records/cells.ts";

export interface Server {
  url: string;
  model: string;
  /** For each try. */
  seconds: number;
  signal?: AbortSignal;
}

/** `texts` are the user's, and travel apart from the instructions. */
export type Ask = <Answer>(instructions: string, texts: object, schema: z.ZodType<Answer>) => Promise<Answer>;

export class TooLong extends SumscopeError {}

const TRIES = 3;
const WAIT_SECONDS = { first: 0.5, most: 60 };
/** Leaves room for a model that reasons first. */
const MOST_TOKENS = 2048;
/** Servers read `<|im_end|>`, `</s>` or `[INST]` in a message as the chat template's own tokens. */
const TEMPLATE_TOKEN = /<(?=[|｜/\w])|\[(?=\/?[A-Z_]{4,}\])/g;

export function connect({ url, model, seconds, signal }: Server): Ask {
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol))
    throw new UsageError(`${option("judge")} must be an address such as http://localhost:11434/v1.`);
  const key = process.env.SUMSCOPE_JUDGE_KEY?.trim();
  const [user, password] = [address.username, address.password].map((part) => querystring.unescape(part));
  const login = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : "";
  const authorization = key ? `Bearer ${key}` : login && `Basic ${login}`;
  const headers = { "content-type": "application/json", ...(authorization && { authorization }) };
  const secrets = [key, login, password || user, address.password, ...address.searchParams.values()];
  const client = new OpenAI({
    baseURL: address.origin + (address.pathname === "/" ? "/v1" : address.pathname),
    defaultQuery: Object.fromEntries(address.searchParams),
    // The client adds headers from several OPENAI_ variables, so all of its own are replaced.
    apiKey: "unused",
    fetch: (to, init) => fetch(to, { ...init, headers, redirect: "error" }),
    logLevel: "off",
    // Its own retries would wait for as long as a server asks, and its timeout ends at the headers.
    maxRetries: 0,
  });

  /** A server may quote the key that it was sent. */
  function problemOf(error: unknown): string {
    const cause = error instanceof Error && error.cause ? problemOf(error.cause) : messageOf(error);
    const told = secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "***") : text), cause);
    return told.replace(/\s+/g, " ").slice(0, 200);
  }

  return async (instructions, texts, schema) => {
    const escaped = (mark: string): string => `\\u00${mark.charCodeAt(0).toString(16)}`;
    const { $schema, ...form } = z.toJSONSchema(schema);
    const request: OpenAI.ChatCompletionCreateParamsNonStreaming = {
      model,
      messages: [
        { role: "system", content: instructions },
        { role: "user", content: JSON.stringify(texts).replace(TEMPLATE_TOKEN, escaped) },
      ],
      response_format: { type: "json_schema", json_schema: { name: "answer", strict: true, schema: form } },
      temperature: 0,
      max_completion_tokens: MOST_TOKENS,
    };
    for (let tries = 1; ; tries++) {
      const deadline = AbortSignal.timeout(1000 * seconds);
      try {
        const stop = AbortSignal.any(signal ? [signal, deadline] : [deadline]);
        return answerIn(await client.chat.completions.create(request, { signal: stop }), schema);
      } catch (error) {
        signal?.throwIfAborted();
        const { status = 0, headers } = error instanceof APIError ? error : {};
        const problem = deadline.aborted
          ? `no answer in ${seconds} s; see ${option("judgeTimeout")}`
          : problemOf(error);
        const failure = `The judge at ${address.origin} failed (${problem}).`;
        // Every other record would fail too.
        if ([401, 404].includes(status))
          throw new UsageError(`${failure} Check its address, ${option("judgeModel")} and SUMSCOPE_JUDGE_KEY.`);
        if (status === 413 || (status === 400 && /context|too long/i.test(problem))) throw new TooLong(failure);
        if (tries === TRIES) throw new SumscopeError(`${failure} It was tried ${TRIES} times.`);
        const asked = Number(headers?.get("retry-after")) || WAIT_SECONDS.first * tries;
        await setTimeout(1000 * Math.min(asked, WAIT_SECONDS.most), undefined, { signal });
      }
    }
  };
}

function answerIn<Answer>(completion: OpenAI.ChatCompletion, schema: z.ZodType<Answer>): Answer {
  const { message, finish_reason: ending } = completion?.choices?.[0] ?? {};
  if (message?.refusal || ending === "content_filter") throw new Error("it refused to answer");
  if (ending === "length") throw new Error("its answer was cut off");
  const { data, error } = schema.safeParse(tryJson(message?.content ?? ""));
  if (error) throw new Error("its answer is not in the schema");
  return data;
}
