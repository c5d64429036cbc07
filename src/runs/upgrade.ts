// Run folders of format 1. They become format 2 only when their command goes on with them. Readers leave them as they
// are, and pass each result through `withOneProbe`, which is in records/ since the workbench's page needs it too.
import { join } from "node:path";
import { option, SumscopeError } from "../errors.ts";
import type { InputRecord } from "../records/record.ts";
import { isReplacement, SET_ASIDE } from "../records/replaced-summary.ts";
import { isEnglishSummary } from "../text/language.ts";
import { endingsIn } from "../text/scripts.ts";
import { FILES, fingerprintOf, queuesOf, textsHash } from "./fingerprints.ts";
import { linesOf, parsed } from "./line-file.ts";
import { FORMAT_VERSION, type Manifest } from "./manifest.ts";
import type { Run } from "./open-run.ts";
import type { Numbered } from "./task.ts";

/** Two releases wrote format 1, and only the second says `rules: 2`. */
const isFirstRelease = (manifest: Manifest): boolean =>
  manifest.formatVersion === 1 && !("rules" in manifest && manifest.rules === 2);

export const isSameFormat = (a: Manifest, b: Manifest): boolean =>
  a.formatVersion === b.formatVersion && isFirstRelease(a) === isFirstRelease(b);

/** Refuses an old run whose results today's would not match. */
export function checkSameKind({ folder, manifest }: Run): void {
  if (manifest.formatVersion === FORMAT_VERSION) return;
  const { command, settings } = manifest;
  let change = command === "explain" && settings.probe && settings.preset === "plain" && "probed sentences otherwise";
  const changeIn = isFirstRelease(manifest) ? changeSinceFirstRelease : changeSinceSecondRelease;
  for (const { text } of change ? [] : linesOf(join(folder, FILES.results)))
    change ||= changeIn(manifest, parsed(text) ?? {});
  if (!change) return;
  throw new SumscopeError(
    `${folder} was written by an earlier Sumscope, which ${change}, so this one cannot add to it. Its results still ` +
      `open, as with report and export. Finish it with that release, or name a new folder for ${option("out")}.`,
  );
}

function changeSinceSecondRelease({ command }: Run["manifest"], { references = [] }: InputRecord): string | false {
  return command === "score" && references.some((text) => !text.trim()) && "left blank references out of every profile";
}

function changeSinceFirstRelease({ command, settings }: Run["manifest"], result: InputRecord): string | false {
  const { source = "", summary = "", reference = "", references = [] } = result;
  const measuresMore = settings.features || Object.keys(settings.predictors ?? {}).length > 0;
  const splits =
    command === "score" ? settings.sentences === "auto" || measuresMore : /^(explain|ground)$/.test(command);
  if (splits && [source, summary, reference, ...references].some((text) => endingsIn(text).length > 0))
    return "ended no sentence at the marks of other scripts";
  if (command === "explain" && !isEnglishSummary(summary, source)) return "gave English tags to any language";
  if (command.startsWith("align") && result.truncated) return "listed unread words as omitted";
  const isMisplaced = command !== "score" && isReplacement(result) && SET_ASIDE.some(([field]) => field in result);
  return isMisplaced && "left a replaced summary's scores beside the generated one";
}

/**
 * Today's fingerprints for a folder that lacks them. Format 1 has a hash for each record in turn, except that the first
 * release kept none for a file, which must then be the same one. A result is taken only for a record with its texts.
 */
export async function upgradeFingerprints(
  { folder, manifest }: Run,
  input: AsyncIterable<Numbered>,
  inputDigest: string | undefined,
): Promise<string[]> {
  const read = <T>(file: string, map: (text: string) => T): T[] =>
    Array.from(linesOf(join(folder, file)), ({ text }) => map(text));
  const errors = new Map(read(FILES.errors, (text) => [parsed(text)?.record, fingerprintOf("", text)] as const));
  const results = read(FILES.results, (text) => {
    const result = parsed(text) ?? {};
    const summaries = [result.summary, result.givenSummary ?? result.summary] as (string | undefined)[];
    // Any other command may have generated the summary.
    if (manifest.command !== "score") summaries.push(undefined);
    return {
      print: fingerprintOf("", text, result),
      fits: summaries.map((summary) => textsHash({ ...result, summary })),
    };
  });
  function fits(result: (typeof results)[number] | undefined, record: InputRecord | undefined): boolean {
    const summary = (record?.givenSummary ?? record?.summary) as string | undefined;
    return !!record && !!result?.fits.includes(textsHash({ ...record, summary }));
  }
  const { index, count } = manifest.shard ?? { index: 1, count: 1 };
  const former = read(FILES.fingerprints, (text) => text.split(" ")).filter(([hash]) => hash !== "-");
  let next = 0;

  if (former.length === 0) {
    const prints: string[] = [];
    if (results.length > 0 && inputDigest !== manifest.inputDigest) {
      throw new SumscopeError(
        `${folder} does not say which records its results are of, and its input (${manifest.input}) was different. ` +
          `Repeat the command once with that input, or name a new folder for ${option("out")}.`,
      );
    }
    for await (const { entry, place, hash } of results.length > 0 ? input : []) {
      if ((place - index) % count !== 0) continue;
      if (errors.has(place)) prints.push(hash + errors.get(place));
      else if (fits(results[next], entry.record)) prints.push(hash + results[next++].print);
    }
    return prints;
  }

  const outcomes = former.map(([hash, ofResult], i) => {
    const error = errors.get(index + i * count);
    const result = error || ofResult === "-" ? undefined : results[next++];
    return { hash, result, print: error ?? result?.print, checked: !result };
  });
  const byRecord = queuesOf(outcomes, ({ hash }) => hash);
  // Once lines have been moved or lost, their order no longer says which records they are of.
  let inOrder = next === results.length || (next === results.length + 1 && !manifest.finished);
  for await (const { entry, hash } of input) {
    const outcome = byRecord.get(hash)?.pop();
    if (!outcome?.result) continue;
    outcome.checked = fits(outcome.result, entry.record);
    inOrder &&= outcome.checked;
  }
  return outcomes.flatMap(({ hash, print, checked }) => (print && (checked || inOrder) ? hash + print : []));
}
