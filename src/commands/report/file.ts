// The report of a file of results, as a command printed them or the workbench saved them. It is read once to see what it
// holds, and then again for each kind of result, so memory stays bounded.

import { basename } from "node:path";
import { SumscopeError } from "../../errors.ts";
import type { Row } from "../../records/formats/format.ts";
import { openRows } from "../../records/formats/formats.ts";
import { withOneProbe } from "../../records/one-probe.ts";
import { isObject } from "../../records/record.ts";
import type { RunFacts } from "../../report/data.ts";
import { modelsIn, originOf } from "../../report/origin.ts";
import { sum } from "../../stats/describe.ts";
import { inUnit } from "../results.ts";
import { allCommands } from "../table.ts";
import type { Content, Page, Results } from "./content.ts";
import { gatherSummaries } from "./summaries.ts";

/** More would not fit in a notice. */
const MOST_NAMED = 8;

const UNSIGNED =
  "This file has results with no signature. They do not say which models and settings made them, which caveats " +
  "apply, or whether their run was finished.";

/** The results of those commands that share one report. They pass through later commands, so a line may be of several. */
interface Kind {
  command: string;
  holds(line: unknown): boolean;
  gather(results: Results): Promise<Content>;
}

interface Survey {
  found: Set<Kind>;
  /** The first signature of each command. */
  signatures: Map<string, string>;
  models: Set<string>;
  isMixed: boolean;
  hasUnsigned: boolean;
  /** A last line that cannot be read. */
  cut?: Row;
}

export async function filePage(path: string): Promise<Page> {
  const all = await allKinds();
  const survey = await surveyOf(path, all);
  const kinds = all.filter((kind) => survey.found.has(kind));
  const contents: Content[] = [];
  for (const kind of kinds) {
    const { command, gather } = kind;
    const manifest = { command, settings: {} };
    const content = await gather({ manifest, results: () => resultsOf(path, kind), analysis: () => undefined });
    const rival = contents.findIndex((earlier) => viewsIn(earlier).some((name) => viewsIn(content).includes(name)));
    if (rival >= 0) {
      throw new SumscopeError(
        `${path} mixes results of ${kinds[rival].command} and of ${command}. Give each a file of its own.`,
      );
    }
    contents.push(content);
  }

  const sampled = contents.filter(({ shown, total }) => shown < total);
  const signatures = [...survey.signatures.values()];
  const run: RunFacts = {
    title: basename(path),
    command: `report ${basename(path)}`,
    signature: signatures.length === 1 && !survey.isMixed && !survey.hasUnsigned ? signatures[0] : undefined,
    settings: {},
    notes: survey.hasUnsigned ? [UNSIGNED] : [],
    cautions: [...cautionsOf(survey), ...contents.flatMap(({ cautions = [] }) => cautions)],
    sample:
      sampled.length === 0
        ? undefined
        : {
            shown: sum(sampled.map(({ shown }) => shown)),
            total: sum(sampled.map(({ total }) => total)),
            chosenAs: sampled.length === 1 ? sampled[0].chosenAs : undefined,
          },
  };
  const views = contents.flatMap((content) => viewsIn(content).map((name) => [name, content.views[name]]));
  return { data: { run, ...Object.fromEntries(views) }, parts: contents.flatMap(({ parts = [] }) => parts) };
}

/** In the order of the commands, in which the page takes their parts. Plain summaries add nothing to another view. */
async function allKinds(): Promise<Kind[]> {
  const writers = (await allCommands()).filter(({ writes }) => writes);
  const gatherers = await Promise.all(writers.map(async ({ report }) => (await report?.())?.gather ?? gatherSummaries));
  const writersOf = (line: unknown): typeof writers => {
    const own = writers.filter(({ writes }) => isObject(line) && writes?.isResult(line));
    return own.length > 1 ? own.filter(({ report }) => report) : own;
  };
  return [...new Set(gatherers)].map((gather) => {
    const sharing = writers.filter((_, i) => gatherers[i] === gather);
    const holds = (line: unknown): boolean => writersOf(line).some((writer) => sharing.includes(writer));
    return { command: sharing.map(({ name }) => name).join(" or "), holds, gather };
  });
}

const viewsIn = ({ views }: Content): (keyof Content["views"])[] =>
  (Object.keys(views) as (keyof Content["views"])[]).filter((name) => views[name] !== undefined);

async function* rowsOf(path: string): AsyncGenerator<Row> {
  // A lone object with one of these is a single result, and not a table of the records in one of its lists.
  const columns = ["formatVersion", "resamples"];
  for await (const rows of await openRows(path, { textField: "text", columns })) yield* rows;
}

async function* resultsOf(path: string, kind: Kind): AsyncGenerator<{ where: string; value: unknown }> {
  for await (const { where, value } of rowsOf(path)) {
    if (kind.holds(value)) yield { where, value: await inUnit(withOneProbe(value as object)) };
  }
}

async function surveyOf(path: string, kinds: Kind[]): Promise<Survey> {
  const survey: Survey = {
    found: new Set(),
    signatures: new Map(),
    models: new Set(),
    isMixed: false,
    hasUnsigned: false,
  };
  for await (const row of rowsOf(path)) {
    if (survey.cut) throw unreadable(survey.cut);
    if (row.error && survey.found.size === 0) throw unreadable(row);
    if (row.error) survey.cut = row;
    else addTo(survey, row, kinds);
  }
  if (survey.found.size === 0) throw new SumscopeError(`${path} holds no results.`);
  return survey;
}

const unreadable = ({ where, error }: Row): SumscopeError => new SumscopeError(`${where}: ${error?.message}`);

function addTo(survey: Survey, { where, value }: Row, all: Kind[]): void {
  const kinds = all.filter(({ holds }) => holds(value));
  if (kinds.length === 0) {
    const fields = isObject(value)
      ? ` (it has: ${Object.keys(value).slice(0, MOST_NAMED).join(", ") || "nothing"})`
      : "";
    throw new SumscopeError(
      `${where} is not a result${fields}. Name a run folder, the JSON Lines that a command such as ground printed, ` +
        "or those that the workbench saved.",
    );
  }
  for (const kind of kinds) survey.found.add(kind);
  const origin = originOf(value as object);
  survey.hasUnsigned ||= !("signature" in (value as object) || origin);
  if (!origin) return;
  for (const model of modelsIn(origin)) if (survey.models.size < MOST_NAMED) survey.models.add(model);
  // Later ones are of what was added to the result, such as its citations.
  const [signature] = origin.signatures;
  const [command] = signature.split("|", 1);
  if (!survey.signatures.has(command)) survey.signatures.set(command, signature);
  survey.isMixed ||= survey.signatures.get(command) !== signature;
}

function cautionsOf({ cut, isMixed, models }: Survey): string[] {
  const mixture =
    `These results were made with different models or settings (${[...models].join(", ")}). ` +
    "Each names its own, and figures over several mix them.";
  return [
    ...(cut ? ["The last line of the file cannot be read, and is left out. It may be cut off."] : []),
    ...(isMixed ? [mixture] : []),
  ];
}
