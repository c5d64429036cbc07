// The report of a file of results, as a command printed them or the workbench saved them. It is read once to see what it
// holds, and then again for each kind of result, so memory stays bounded.

import { basename } from "node:path";
import { SumscopeError } from "../../errors.ts";
import type { Row } from "../../records/formats/format.ts";
import { openRows } from "../../records/formats/formats.ts";
import { withOneProbe } from "../../records/one-probe.ts";
import { isObject } from "../../records/record.ts";
import type { PageData, RunFacts } from "../../report/data.ts";
import { modelsIn, originOf } from "../../report/origin.ts";
import { sum } from "../../stats/describe.ts";
import { inUnit } from "../results.ts";
import { allCommands } from "../table.ts";
import type { Content, Results } from "./content.ts";
import { gatherSummaries } from "./summaries.ts";

/** More would not fit in a notice. */
const MOST_NAMED = 8;

const CUT_OFF = "The last line of the file cannot be read, and is left out. It may be cut off.";

const UNSIGNED =
  "This file has results with no signature. They do not say which models and settings made them, which caveats " +
  "apply, or whether their run was finished.";

/** The results of those commands that share one report. They pass through later commands, so a line may be of several. */
interface Kind {
  command: string;
  holds(line: unknown): boolean;
  gather(results: Results): Promise<Content>;
}

export async function filePage(path: string): Promise<PageData> {
  const { kinds, cautions, ...facts } = await surveyOf(path, await allKinds());
  const views: Content["views"] = {};
  const writers = new Map<string, string>();
  const sampled: Content[] = [];
  for (const kind of kinds) {
    const { command, gather } = kind;
    const manifest = { command, settings: {} };
    const content = await gather({ manifest, results: () => resultsOf(path, kind), analysis: () => undefined });
    for (const [name, view] of Object.entries(content.views).filter(([, view]) => view !== undefined)) {
      const rival = writers.get(name);
      if (rival)
        throw new SumscopeError(`${path} mixes results of ${rival} and of ${command}. Give each a file of its own.`);
      writers.set(name, command);
      Object.assign(views, { [name]: view });
    }
    cautions.push(...(content.cautions ?? []));
    if (content.shown < content.total) sampled.push(content);
  }
  const [shown, total] = [sum(sampled.map(({ shown }) => shown)), sum(sampled.map(({ total }) => total))];
  const sample =
    total > 0 ? { shown, total, chosenAs: sampled.length === 1 ? sampled[0].chosenAs : undefined } : undefined;
  const title = basename(path);
  return { run: { title, command: `report ${title}`, settings: {}, ...facts, cautions, sample }, ...views };
}

/** In the order of the commands. Plain summaries add nothing to another view. */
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

/** Which kinds of result a file holds, and what its page must say of them. */
type Survey = { kinds: Kind[]; cautions: string[] } & Pick<RunFacts, "signature" | "notes">;

async function surveyOf(path: string, all: Kind[]): Promise<Survey> {
  const [found, models] = [new Set<Kind>(), new Set<string>()];
  const firstOfCommand = new Map<string, string>();
  let [isMixed, hasUnsigned] = [false, false];
  let unreadable: SumscopeError | undefined;
  for await (const { where, value, error } of rowsOf(path)) {
    // Only a last line may be so, after some that are results.
    if (unreadable) throw unreadable;
    if (error) {
      unreadable = new SumscopeError(`${where}: ${error.message}`);
      continue;
    }
    for (const kind of kindsOf(value, where, all)) found.add(kind);
    const origin = originOf(value as object);
    hasUnsigned ||= !("signature" in (value as object) || origin);
    if (!origin) continue;
    for (const model of modelsIn(origin)) if (models.size < MOST_NAMED) models.add(model);
    // Later ones are of what was added to the result, such as its citations.
    const [signature] = origin.signatures;
    const [command] = signature.split("|", 1);
    if (!firstOfCommand.has(command)) firstOfCommand.set(command, signature);
    isMixed ||= firstOfCommand.get(command) !== signature;
  }
  if (found.size === 0) throw unreadable ?? new SumscopeError(`${path} holds no results.`);

  const mixture =
    `These results were made with different models or settings (${[...models].join(", ")}). ` +
    "Each names its own, and figures over several mix them.";
  return {
    kinds: all.filter((kind) => found.has(kind)),
    signature: firstOfCommand.size === 1 && !isMixed && !hasUnsigned ? [...firstOfCommand.values()][0] : undefined,
    notes: hasUnsigned ? [UNSIGNED] : [],
    cautions: [...(unreadable ? [CUT_OFF] : []), ...(isMixed ? [mixture] : [])],
  };
}

function kindsOf(line: unknown, where: string, all: Kind[]): Kind[] {
  const kinds = all.filter(({ holds }) => holds(line));
  if (kinds.length > 0) return kinds;
  const fields = isObject(line) ? ` (it has: ${Object.keys(line).slice(0, MOST_NAMED).join(", ") || "nothing"})` : "";
  throw new SumscopeError(
    `${where} is not a result${fields}. Name a run folder, the JSON Lines that a command such as ground printed, ` +
      "or those that the workbench saved.",
  );
}
