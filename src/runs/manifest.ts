// What a run says about itself, in its manifest and its signature, and whether two runs are the same work.
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { VERSION } from "../version.ts";

export const FORMAT_VERSION = 2;

export interface ModelIdentity {
  name: string;
  revision: string;
  /** Of its configuration and tokenizer, where the revision does not cover them. Older data has none. */
  configDigest?: string;
  /** Absent for float32. */
  precision?: string;
}

/** What a command says about its run: enough to repeat it. */
export interface RunDescription {
  command: string;
  settings: object;
  /** One line that identifies everything the results depend on. */
  signature: string;
  /** The models by role, each with its revision. */
  models?: Record<string, ModelIdentity>;
  /** Caveats that a reader of the results should know. */
  notes?: string[];
  /** Who overruled the checker. Unlike the settings, it may change from one try to the next. */
  judging?: { judge?: string; judgeAbove?: number; verdicts?: object[] };
}

/** Of `count` shards, the one that takes record `index` and every `count`-th after it. Both count from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface RunIdentity extends RunDescription {
  /** The input's name. */
  input: string;
  /** Of the input's bytes and of how they are read. A stream has one only once it has ended. */
  inputDigest?: string;
  shard?: Shard;
  /** Each result depends on the whole input, which therefore must not change. */
  readsTwice?: boolean;
}

export interface Manifest extends RunIdentity {
  formatVersion: number;
  sumscope?: string;
  created?: string;
  /** Set once every record has its result or error. It is `limited` if a limit may have left records out. */
  finished?: Counts & { limited?: boolean; streamDigest?: string; unread?: string[] };
}

/** What sets one run apart from another, in words, if anything does. A model may have moved, but not changed. */
export function differenceBetween(earlier: Partial<RunIdentity>, later: Partial<RunIdentity>): string | undefined {
  if (earlier.command !== later.command) return `the command was ${earlier.command}`;
  const revisions = ({ models = {} }: Partial<RunIdentity>): object =>
    Object.fromEntries(Object.entries(models).map(([role, { revision }]) => [role, revision]));
  const [role] = firstDifference(revisions(earlier), revisions(later)) ?? [];
  if (role !== undefined) {
    const model = earlier.models?.[role];
    return `the model (${role}) was ${model ? `${model.name} at ${model.revision}` : "none"}`;
  }
  for (const [role, { name, configDigest, precision = "float32" }] of Object.entries(earlier.models ?? {})) {
    const now = later.models?.[role];
    if (configDigest && now?.configDigest && configDigest !== now.configDigest)
      return `the model (${role}) ${name} had another configuration or tokenizer`;
    if (precision !== (now?.precision ?? "float32")) return `the precision (${role}) was ${precision}`;
  }
  const [setting, value] = firstDifference(earlier.settings, JSON.parse(JSON.stringify(later.settings ?? {}))) ?? [];
  if (setting !== undefined) return `the setting ${setting} was ${JSON.stringify(value)?.slice(0, 60) ?? "not given"}`;
  if (earlier.inputDigest !== later.inputDigest)
    return `the input (${earlier.input}) was different, or was read differently`;
  return undefined;
}

function firstDifference(earlier: object = {}, later: object = {}): [path: string, value: unknown] | undefined {
  const [before, after] = [earlier, later] as Record<string, unknown>[];
  const key = Object.keys({ ...before, ...after }).find((each) => !isDeepStrictEqual(before[each], after[each]));
  if (key === undefined) return undefined;
  const isGroup = (value: unknown): value is object => typeof value === "object" && !!value && !Array.isArray(value);
  const [a, b] = [before[key], after[key]];
  const inner = isGroup(a) && isGroup(b) && firstDifference(a, b);
  return inner ? [`${key}.${inner[0]}`, inner[1]] : [key, a];
}

/** `records` counts the whole input, other shards' too. */
export interface Counts {
  records: number;
  results: number;
  errors: number;
}

/** One line that names everything a result depends on, in the manner of sacreBLEU. */
export function signatureOf(command: string, models: Record<string, ModelIdentity>, settings: object): string {
  return [command, ...namesOf(models), ...flatten(settings), `sumscope:${VERSION}`].join("|");
}

/** A role without a model is left out. */
export function describeRun(
  command: string,
  used: Record<string, ModelIdentity | undefined>,
  settings: object,
): RunDescription {
  const models = identitiesOf(used);
  return { command, signature: signatureOf(command, models, settings), settings, models };
}

export function identitiesOf(used: Record<string, ModelIdentity | undefined>): Record<string, ModelIdentity> {
  return Object.fromEntries(
    Object.entries(used).flatMap(([role, model]) => (model ? [[role, identityOf(model)]] : [])),
  );
}

/** Each model as a signature names it. */
export function namesOf(models: Record<string, ModelIdentity>): string[] {
  return Object.entries(models).map(([role, model]) => `${role}:${model.name}@${weightsOf(model).join("+")}`);
}

/** What a model's results depend on, wherever it lies. */
export function weightsOf({ revision, configDigest, precision }: ModelIdentity): string[] {
  return [revision, ...(configDigest ? [`config-${configDigest}`] : []), ...(precision ? [precision] : [])];
}

/** Stands for some values, such as the numbers of some coefficients in a run's signature. */
export function digestOf(values: unknown[], length = 8): string {
  return hash("sha256", JSON.stringify(values)).slice(0, length);
}

export function flatten(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value === "object" && !Array.isArray(value)) return flatten(value);
    return `${key}:${JSON.stringify(value).replace(/"([\w-]+)"/g, "$1")}`;
  });
}

export function identityOf({ name, revision, configDigest, precision = "float32" }: ModelIdentity): ModelIdentity {
  return { name, revision, ...(configDigest && { configDigest }), ...(precision !== "float32" && { precision }) };
}

/** The same on any machine that would give the same results. */
export function workDigestOf({ command, settings, models = {} }: RunDescription): string {
  const revisions = Object.values(models).flatMap(weightsOf);
  return digestOf([VERSION, command, settings, revisions], 64);
}
