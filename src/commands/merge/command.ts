import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { ANSWERS_FILE } from "../../runs/cache.ts";
import { FILES } from "../../runs/fingerprints.ts";
import { linesOf } from "../../runs/line-file.ts";
import { type Counts, differenceBetween } from "../../runs/manifest.ts";
import { openRun, outcomesOf, type Run } from "../../runs/open-run.ts";
import { anotherRun, checkRunFolder, openRunWriter } from "../../runs/run-folder.ts";
import { isSameFormat } from "../../runs/upgrade.ts";
import { note } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { text } from "../options.ts";
import { noteRunFolder } from "../output.ts";
import { concludeRun } from "../report/conclude.ts";
import { commandNamed } from "../table.ts";

export const command = wholeCommand({
  about: "join the run folders of an input's shards into one",
  arguments: { "<shards...>": "every shard's folder, in any order" },
  options: { out: { ...text("the folder to write", "<folder>"), required: true } },
  async run(options, ...shards) {
    const { results, errors } = await mergeRuns(shards, options);
    if (errors > 0) note(`${errors} of ${results + errors} records failed. See errors.jsonl.`);
    noteRunFolder(options.out);
  },
});

/** Joins the run folders of all of an input's shards into the one that a single run would have written. */
export async function mergeRuns(
  folders: readonly string[],
  options: { out: string } & Observer,
): Promise<{ results: number; errors: number }> {
  const { out } = options;
  if (folders.some((folder) => resolve(folder) === resolve(out)))
    throw new UsageError(`${out} is a shard. Name a new folder for ${option("out")}.`);
  const shards = completeSet(folders.map(openRun));
  // The lines are copied as they are, so the folder has the shards' format.
  const { sumscope, created, shard, finished, ...identity } = shards[0].manifest;
  const counts: Counts = { records: finished?.records ?? 0, results: 0, errors: 0 };
  for (const each of shards) {
    const altered = (await each.gaps()).find(({ kind }) => kind === "altered");
    if (altered) throw new SumscopeError(altered.message);
    counts.results += each.manifest.finished?.results ?? 0;
    counts.errors += each.manifest.finished?.errors ?? 0;
  }
  checkRunFolder(out);
  const earlier = existsSync(join(out, "manifest.json")) ? openRun(out).manifest : undefined;
  if (earlier?.inputDigest === identity.inputDigest && (earlier?.finished?.results ?? 0) > counts.results)
    throw anotherRun(out, "with more results than these shards");
  async function* hashes(): AsyncGenerator<string> {
    for (const each of shards) for (const { text } of fingerprintsOf(each)) yield text.split(" ")[0];
  }
  const writer = await openRunWriter(out, identity, { hashes });
  const outcomes = shards.map((each) => outcomesOf({ ...each, results: each.storedResults }, each.manifest.shard));
  const prints = shards.map(fingerprintsOf);
  try {
    for (let record = 0; record < counts.records; record++) {
      const turn = record % shards.length;
      writer.put((await outcomes[turn].next()).value, { fingerprint: prints[turn].next().value?.text });
    }
    for (const path of folders.map((folder) => join(folder, ANSWERS_FILE)).filter(existsSync))
      appendFileSync(join(out, ANSWERS_FILE), readFileSync(path));
    writer.finish({ ...finished, ...counts });
    const own = await commandNamed(identity.command);
    if (own && "task" in own) await own.merged?.(openRun(out), shards[0]);
    await concludeRun(out, options);
    return { results: counts.results, errors: counts.errors };
  } finally {
    for (const reader of [...outcomes, ...prints]) await reader.return(undefined);
    writer.close();
  }
}

const fingerprintsOf = ({ folder }: Run): ReturnType<typeof linesOf> => linesOf(join(folder, FILES.fingerprints));

function completeSet(runs: Run[]): Run[] {
  const [first] = runs;
  if (!first) throw new UsageError("Name the shards' folders.");
  for (const { folder, manifest } of runs) {
    if (!manifest.shard)
      throw new SumscopeError(`${folder} is not a shard. Name folders that were written with ${option("shard")}.`);
    if (!manifest.finished) throw new SumscopeError(`${folder} is not finished. Repeat its command, or wait for it.`);
    const [own, other] = [manifest, first.manifest].map(({ shard, finished }) =>
      [shard?.count, finished?.records, finished?.streamDigest].join(),
    );
    const difference =
      differenceBetween(first.manifest, manifest) ||
      (!isDeepStrictEqual(first.manifest.judging, manifest.judging) && "the verdicts or the judge were different") ||
      (own !== other && `the input, ${option("limit")} or the number of shards was different`);
    if (difference) throw new SumscopeError(`${folder} does not belong with ${first.folder}, in which ${difference}.`);
    if (!isSameFormat(first.manifest, manifest))
      throw new SumscopeError(`${folder} and ${first.folder} are of different releases. Repeat each shard's command.`);
  }
  const count = first.manifest.shard?.count ?? 0;
  return Array.from({ length: count }, (_, i) => {
    const found = runs.filter(({ manifest }) => manifest.shard?.index === i + 1);
    if (found.length === 1) return found[0];
    const name = i + 1 === count ? `${count}/${count} (or 0/${count})` : `${i + 1}/${count}`;
    if (found.length === 0) throw new SumscopeError(`Shard ${name} is missing. Name its folder too.`);
    throw new SumscopeError(
      `${found.map(({ folder }) => folder).join(" and ")} are both shard ${name}. Name each once.`,
    );
  });
}
