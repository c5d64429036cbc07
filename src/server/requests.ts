import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { METHODS } from "../attribution/methods.ts";
import { CITATION_METHODS } from "../explain/citation/cite.ts";
import type { TaskName, Tasks } from "../report/workbench-api.ts";

const MODEL_FIELDS = ["model", "lm", "otherModel", "checker", "coefficients"];

const method = z.enum(Object.keys(METHODS));
const texts = { source: z.string(), summary: z.string(), summaryTokens: z.array(z.int().nonnegative()).optional() };

export const REQUESTS: { [Name in TaskName]: z.ZodType<Tasks[Name]["request"]> } = {
  summarize: z.strictObject({ source: z.string() }),
  explain: z.strictObject({
    ...texts,
    summary: z.string().optional(),
    methods: z.array(method).optional(),
    allDecisions: z.boolean().optional(),
  }),
  probabilities: z.strictObject({ ...texts, sentences: z.boolean().optional() }),
  attribute: z.strictObject({ ...texts, decision: z.int().nonnegative(), method }),
  ground: z.strictObject({ source: z.string(), summary: z.string().optional() }),
  cover: z.strictObject({
    source: z.string().optional(),
    summary: z.string(),
    keyFacts: z.array(z.string()).optional(),
    references: z.array(z.string()).optional(),
  }),
  cite: z.strictObject({ ...texts, method: z.enum(Object.keys(CITATION_METHODS)).optional() }),
};

export function parseRequest(task: TaskName, body: string): object {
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

function refuse(message: string): never {
  throw new HTTPException(400, { message });
}
