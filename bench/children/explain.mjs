// Explains some records in turn, noting the time and the resident memory after each.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { answer, inProject, timed } from "../support.mjs";

await answer(async ({ checkout = inProject(), model: name, records, options }) => {
  const { explain, loadSummarizer } = await import(pathToFileURL(join(checkout, "dist", "index.js")));
  const settings = { ...options, onWarning() {} };
  const model = await loadSummarizer(name, settings);
  const documents = [];
  for (const record of records) {
    const before = process.cpuUsage();
    const { result, seconds } = await timed(() => explain(model, record, settings));
    const { sourceTokens, decisions } = result;
    const { user, system } = process.cpuUsage(before);
    documents.push({
      seconds,
      cpuSeconds: (user + system) / 1e6,
      tokens: [sourceTokens.length, decisions.length],
      resident: process.memoryUsage.rss(),
    });
  }
  return { documents };
});
