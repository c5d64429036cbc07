// The package as another project gets it. These tests download its dependencies.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fixture, ROOT, run } from "../support/process.ts";
import { DOCUMENTS, tiny } from "../support/tiny.ts";

const home = mkdtempSync(join(tmpdir(), "sumscope-"));
const [repository, clone, tarball] = ["repository", "clone", "sumscope.tgz"].map((name) => join(home, name));
const tool = (name) => join(ROOT, "node_modules", ".bin", name);

const PROGRAM = `
import { createScorer, type Explanation, explain, loadPredictor, loadSummarizer, scoreAll } from "sumscope";

const model = await loadSummarizer(${JSON.stringify(tiny("t5-summarizer"))});
const { decisions }: Explanation = await explain(model, { source: "It rained.", summary: "Rain." }, { onWarning() {} });
await model.dispose();
const predictors = { ready: await loadPredictor("summeval-coherence") };
const pair = { summary: "the dam held", reference: "the old dam held" };
const recall: number = createScorer({ predictors }).score(pair).scores.rouge1.recall;
for await (const { result } of scoreAll([pair], { out: "scored" })) console.log(decisions[0].mode.length > 0, recall, result?.summary);

// @ts-expect-error The types are real ones.
export const wrong: string = recall;
`;

async function succeed(program, args, cwd, input) {
  const { status, stdout, stderr } = await run(program, args, {
    cwd,
    input,
    env: { ONNXRUNTIME_NODE_INSTALL: "skip" },
  });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

beforeAll(async () => {
  const files = (await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT)).split(
    "\0",
  );
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(repository, file));
  await succeed("git", ["init", "--quiet"], repository);
  await succeed("git", ["add", "--all"], repository);
  await succeed(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "All"],
    repository,
  );

  // As the README has it: in a fresh clone, with nothing installed or built.
  await succeed("git", ["clone", "--quiet", repository, clone], home);
  const packed = await succeed("npm", ["pack", "--silent", "--prefer-offline", "--pack-destination", home], clone);
  cpSync(join(home, packed.trim().split("\n").at(-1)), tarball);
}, 600_000);
afterAll(() => rmSync(home, { recursive: true }), 600_000);

test("the tarball of a fresh clone passes publint, and holds no tests", async () => {
  await succeed(tool("publint"), ["run", "--strict", tarball], ROOT);
  expect(await succeed("tar", ["-tzf", tarball], ROOT)).not.toMatch(/\.test\.|fixtures/);
});

test.each([
  ["tarball", tarball],
  ["git", `git+${pathToFileURL(repository)}`],
])("installed from %s, it explains, reports and scores", async (name, specifier) => {
  const project = join(home, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await succeed("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", specifier], project);

  const command = (args, input) =>
    succeed(join(project, "node_modules", ".bin", "sumscope"), args, project, JSON.stringify(input));
  expect(await command(["explain", "--model", tiny("t5-summarizer"), "--out", "run"], DOCUMENTS[0])).toContain("ferry");
  expect(readFileSync(join(project, "run", "report.html"), "utf8")).toMatch(/^<!doctype html>.*<script/is);
  expect(await command(["score"], { summary: "the dam held", reference: "the old dam held" })).toContain("0.75000");

  const gguf = ["summarize", join(ROOT, "examples", "article.txt"), "--model", fixture("gguf", "smollm.gguf")];
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect((await run(join(project, "node_modules", ".bin", "sumscope"), gguf, { cwd: project })).stderr).toContain(
    `npm install --ignore-scripts node-llama-cpp@${peerDependencies["node-llama-cpp"]}`,
  );

  writeFileSync(join(project, "program.ts"), PROGRAM);
  await succeed(tool("tsc"), ["--strict", "--module", "nodenext", "--target", "es2022", "program.ts"], project);
  expect(await succeed(process.execPath, ["program.js"], project)).toBe("true 0.75 the dam held\n");
  expect(existsSync(join(project, "scored", "report.html"))).toBe(true);
});
