// The options that several commands have, in the groups in which their help shows them.
import { FORMAT_NAMES } from "../records/formats/formats.ts";
import { OFFSET_UNITS } from "../records/offsets.ts";
import { isObject } from "../records/record.ts";
import { MOST_RESAMPLES } from "../stats/bootstrap.ts";
import { DEVICE_NAMES, PRECISIONS } from "../tensor/devices.ts";
import { DEFAULT_SUMMARIZER } from "./models.ts";
import {
  choice,
  group,
  model,
  number,
  type Option,
  repeated,
  settingsOf,
  share,
  text,
  toggle,
  unchecked,
  whole,
} from "./options.ts";

/** For a flag such as that of `fields`, typed as source=body. `add` enters one such pair beside the earlier ones. */
function assignments<Value extends object>(
  help: string,
  value: string,
  add: (earlier: Value, field: string, place: string) => Value,
): Option<Value> {
  return {
    help: `${help}; repeatable`,
    value,
    parse(typed, earlier = {}) {
      const [, field, place] = /^([^=]+)=(.+)$/s.exec(typed) ?? [];
      return field !== undefined && isObject(earlier) ? add(earlier as Value, field, place) : typed;
    },
    problem: (given) => (isObject(given) ? undefined : "Give a field's name, an equals sign, and where to find it."),
  };
}

function withColumn(fields: Record<string, string>, field: string, column: string): Record<string, string> {
  const { reference, ...others } = fields;
  const references = reference ?? fields.references;
  if (field === "reference" && references) return { ...others, references: `${references},${column}` };
  return { ...fields, [field]: Object.hasOwn(fields, field) ? `${fields[field]},${column}` : column };
}

function withFile(files: Record<string, string[]>, field: string, path: string): Record<string, string[]> {
  return { ...files, [field]: Object.hasOwn(files, field) ? [...files[field], path] : [path] };
}

export const INPUT = group("Input", {
  fields: {
    ...assignments("read a column as a field, as in source=body", "<field=column>", withColumn),
    flag: "--field",
  },
  with: assignments("take a field from the lines of another file", "<field=file>", withFile),
  join: {
    ...repeated("add the columns of the row with the same id in another file", "<file>"),
    problem: () => undefined,
  },
  inputFormat: choice("the format, if not as the extension or content says", FORMAT_NAMES),
  limit: whole("take only the first n records", 1),
});

export const OUTPUT = group("Output", {
  json: toggle("print JSON Lines"),
  csv: { ...toggle("print flat CSV"), conflicts: ["json"] },
  out: text("also write a run folder, or resume one", "<folder>"),
});

export const OFFSETS = group("Output", {
  offsets: choice("what start and end count; Python counts the second", OFFSET_UNITS),
});

export const LONG_RUNS = group("Long runs", {
  retryFailed: toggle("try the run folder's failed records again"),
  shard: text("take only record i and every n-th after it, for merge to join", "<i/n>"),
  queue: text("hand the records to workers through Redis or Valkey, as in redis://host:6379", "<address>"),
});

export const JUDGE_DEFAULTS = { above: 0.25, seconds: 60 };

export const JUDGING = group("Overruling the checker", {
  verdicts: text("people's verdicts, as a review's page saves them", "<file>"),
  judge: text("send doubtful claims and facts to this OpenAI-compatible server", "<url>"),
  judgeModel: text("the model to ask there", "<name>"),
  judgeAbove: {
    ...share(`send what has a higher risk; 0 sends all (default: ${JUDGE_DEFAULTS.above})`),
    value: "<risk>",
  },
  // Node's fetch waits no longer than 300 seconds.
  judgeTimeout: { ...whole(`for each try (default: ${JUDGE_DEFAULTS.seconds})`, 1, 300), value: "<seconds>" },
});

export const DRAFTING = group("Overruling the checker", {
  draftedFacts: text("where the judge's key facts are kept (default: in the run folder)", "<file>"),
});

export const RESAMPLING = group("Intervals and tests", {
  confidence: { ...number("of the intervals", "between 0 and 1", (value) => value > 0 && value < 1), default: 0.95 },
  resamples: { ...whole("draws for each interval and test", 1, MOST_RESAMPLES), default: 1000 },
  seed: { ...whole("of those draws", 0), default: 0 },
});

export const LANGUAGES = {
  sourceLanguage: text("for mBART, such as de or de_DE (default: the checkpoint's)", "<code>"),
  summaryLanguage: text("for mBART (default: the checkpoint's, or else the source's)", "<code>"),
};

/** How a summarizer is given a source. */
export const FRAMING = group("Summarizer", {
  prompt: unchecked<string>(
    "text around {source} (default: the task prefix, or a request for a summary)",
    "<template>",
  ),
  maxSourceTokens: whole("cut the input here (default: the model's limit, or 512)", 1),
  ...LANGUAGES,
});

/** They mean what their namesakes in Transformers do. */
export const GENERATION = group("Generation (default: the checkpoint's settings)", {
  numBeams: whole("1 is greedy search", 1, 100),
  minLength: whole("in tokens, the start token included", 0),
  maxLength: whole("in tokens, the start token included", 2),
  lengthPenalty: number("above 0 favours longer summaries"),
  noRepeatNgramSize: whole("never repeat n tokens; 0 allows it", 0),
  repetitionPenalty: number("above 1 discourages repeated tokens", "above 0", (value) => value > 0),
  earlyStopping: {
    ...unchecked<boolean | "never">("stop once every beam has finished"),
    problem: (value: unknown) =>
      typeof value === "boolean" || value === "never" ? undefined : 'It must be true, false or "never".',
    negation: "go on while a better beam is likely",
  },
});

/** A checkpoint's settings, with a user's choices in their place. */
export function overridden<Settings>(settings: Settings, options: object): Settings {
  return { ...settings, ...settingsOf(GENERATION, options) };
}

function bytesOf(size: string): number {
  const [, amount, unit = "g", binary] = /^(\d+(?:\.\d+)?) ?(?:([mg])(i)?b?)?$/i.exec(size) ?? [];
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** (unit.toLowerCase() === "g" ? 3 : 2));
}

/** These leave results as they are, and each of a queue's workers has its own. */
export const DEVICE = group("Machine", {
  device: choice("where models run, if not on the CPU", DEVICE_NAMES),
  threads: whole("(default: one for each core)", 1),
  memory: {
    ...number("for a batch of work, beyond the weights (default: 1GB)"),
    value: "<size>",
    parse: bytesOf,
    problem: (bytes: unknown) =>
      Number(bytes) > 0 && Number(bytes) < 1e13 ? undefined : "Give a size such as 500MB or 2GB.",
  },
});

export const MACHINE = group("Machine", {
  ...DEVICE,
  precision: choice("the second is faster, a little less exact, and a checker's default", PRECISIONS),
});

/** For a command in which a summarizer writes. */
export const SUMMARIZER = {
  ...group("Summarizer", {
    model: model(`a Hub id, a folder, FILE.gguf or ollama:NAME (default: ${DEFAULT_SUMMARIZER})`),
  }),
  ...FRAMING,
  ...GENERATION,
  ...MACHINE,
};

/** For a command that fits something. */
export const SAVING = {
  save: text("write the result to this file, for later use", "<file>"),
  overwrite: toggle("replace that file if it exists"),
};
