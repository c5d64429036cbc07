// Usage: npm run bench -- [PART...] [--data FOLDER] [--released FOLDER]
// Each file in parts/ is one part. It exports `about`, and `run({ data })`, which prints its own table.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  options: { data: { type: "string" }, released: { type: "string" } },
  allowPositionals: true,
});
const parts = readdirSync(new URL("parts", import.meta.url))
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => file.replace(/\.mjs$/, ""));

const unknown = positionals.filter((name) => !parts.includes(name));
if (unknown.length > 0) {
  console.error(`There is no part named ${unknown.join(" or ")}. The parts are: ${parts.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const name of positionals.length > 0 ? positionals : parts) {
  const { about, needsData, run } = await import(`./parts/${name}.mjs`);
  console.log(`\n## ${name}: ${about}\n`);
  if (needsData && !values.data) {
    console.log("Not run: it needs --data FOLDER (see docs/measurements.md).");
    if (positionals.length > 0) process.exitCode = 2;
  } else await run(values);
}
