// What a run folder says about itself, and whether two runs are the same work.
import { isDeepStrictEqual } from "node:util";
import type { Counts } from "./outcome.ts";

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
export function differenceBetween(earlier: RunIdentity, later: RunIdentity): string | undefined {
  if (earlier.command !== later.command) return `the command was ${earlier.command}`;
  const revisions = ({ models = {} }: RunIdentity): object =>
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
  const [setting, value] = firstDifference(earlier.settings, JSON.parse(JSON.stringify(later.settings))) ?? [];
  if (setting !== undefined) return `the setting ${setting} was ${JSON.stringify(value)?.slice(0, 60) ?? "not given"}`;
  if (earlier.inputDigest !== later.inputDigest)
    return `the input (${earlier.input}) was different, or was read differently`;
  return undefined;
}

function firstDifference(earlier: object, later: object): [path: string, value: unknown] | undefined {
  const [before, after] = [earlier, later] as Record<string, unknown>[];
  const key = Object.keys({ ...before, ...after }).find((each) => !isDeepStrictEqual(before[each], after[each]));
  if (key === undefined) return undefined;
  const isGroup = (value: unknown): value is object => typeof value === "object" && !!value && !Array.isArray(value);
  const [a, b] = [before[key], after[key]];
  const inner = isGroup(a) && isGroup(b) && firstDifference(a, b);
  return inner ? [`${key}.${inner[0]}`, inner[1]] : [key, a];
}
