import { resolve } from "node:path";
import { option, SumscopeError, UsageError } from "../errors.ts";
import { differenceBetween } from "./manifest.ts";
import { openRun, type Run, recallFrom } from "./open-run.ts";
import { checkRunFolder, openRunWriter } from "./run-folder.ts";

/** Joins the shards of one run into the folder that it would have written unsharded, and returns them in order. */
export async function mergeShards(
  folders: readonly string[],
  out: string,
  afterRun: (shards: Run[]) => Promise<void>,
): Promise<void> {
  if (folders.some((folder) => resolve(folder) === resolve(out)))
    throw new UsageError(`${out} is a shard. Name a new folder for ${option("out")}.`);
  const shards = completeSet(folders.map(openRun));
  const { formatVersion, sumscope, created, shard, finished, ...identity } = shards[0].manifest;
  checkRunFolder(out);
  const writer = await openRunWriter(out, identity);
  const readers = shards.map(recallFrom);
  const prints = shards.map((each) => each.fingerprints());
  try {
    const counts = { records: finished?.records ?? 0, results: 0, errors: 0 };
    let resuming = true;
    for (let record = 1; record <= counts.records; record++) {
      const from = (record - 1) % shards.length;
      const settled = await readers[from].recall(record);
      if (!settled)
        throw new SumscopeError(`${shards[from].folder} lacks record ${record}. Repeat its command to complete it.`);
      const fingerprint = (await prints[from].next()).value;
      resuming &&= (await writer.recall(record, fingerprint)) !== undefined;
      if (!resuming) writer.add({ record, where: "", ...settled }, fingerprint);
      counts[settled.result ? "results" : "errors"]++;
    }
    writer.finish({ ...finished, ...counts });
    await afterRun(shards);
  } finally {
    for (const reader of readers) reader.close();
    for (const each of prints) await each.return(undefined);
    writer.close();
  }
}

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
      differenceBetween(first.manifest, manifest) ??
      (own !== other && `the input, ${option("limit")} or the number of shards was different`);
    if (difference) throw new SumscopeError(`${folder} does not belong with ${first.folder}, in which ${difference}.`);
  }
  const count = first.manifest.shard?.count ?? 0;
  return Array.from({ length: count }, (_, i) => {
    const found = runs.filter(({ manifest }) => manifest.shard?.index === i + 1);
    if (found.length === 1) return found[0];
    const name = i + 1 === count ? `${count}/${count} (or 0/${count})` : `${i + 1}/${count}`;
    const folders = found.map(({ folder }) => folder).join(" and ");
    throw new SumscopeError(
      found.length > 1
        ? `${folders} are both shard ${name}. Name each once.`
        : `Shard ${name} is missing. Name its folder too.`,
    );
  });
}
