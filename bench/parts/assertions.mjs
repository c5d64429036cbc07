// The tools are installed beside the packed tarball, in bench/.cache. promptfoo's provider only echoes its prompt.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inProject, printTable, THREADS } from "../support.mjs";

export const about = "sumscope/assert, installed from its tarball, under promptfoo, Jest and node:test";

/** The newest promptfoo needs Node 22. */
const TOOLS = { promptfoo: "0.120.8", jest: "30" };
const FOLDER = inProject("bench", ".cache", "assertions");
const env = {
  ...process.env,
  ONNXRUNTIME_NODE_INSTALL: "skip",
  PROMPTFOO_CONFIG_DIR: join(FOLDER, ".promptfoo"),
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
};

const [STOPS, REPAIRS] = ["The ferry to Holm Island stops running on Sunday.", "Repairs will take three weeks."];
const SOURCE = `${STOPS} Divers found cracks in its hull. ${REPAIRS}`;
const INVENTED = "Pirates have stolen the ferry.";
const SOUND = "The Holm Island ferry will stop on Sunday, and mending it will take three weeks.";
/** A case that should fail has the text that its message must quote. */
const CASES = [
  { check: "Support", summary: SOUND },
  { check: "Support", summary: `${STOPS} ${INVENTED}`, quoted: INVENTED },
  { check: "Coverage", summary: SOUND },
  { check: "Coverage", summary: STOPS, quoted: REPAIRS },
  { check: "Coverage", summary: SOUND, threshold: 0.999, quoted: "0.999" },
];

export async function run() {
  install();
  const rows = [
    ...underPromptfoo(),
    ...underRunner("Jest", "jest.test.cjs", 'const checks = require("sumscope/assert");', [bin("jest")]),
    ...underRunner("Jest, with modules", "jest.test.mjs", 'import * as checks from "sumscope/assert";', [
      "--experimental-vm-modules",
      bin("jest"),
    ]),
    ...underRunner(
      "node:test",
      "node.mjs",
      'import test from "node:test"; import * as checks from "sumscope/assert";',
      ["--test"],
    ),
  ];
  printTable([["Tool", "Result"], ...rows], 2);
}

const bin = (name) => join(FOLDER, "node_modules", ".bin", name);

function install() {
  const npm = (args, cwd) => execFileSync("npm", args, { cwd, env, encoding: "utf8" });
  mkdirSync(FOLDER, { recursive: true });
  if (!existsSync(join(FOLDER, "package.json"))) writeFileSync(join(FOLDER, "package.json"), '{ "private": true }');
  const tarball = npm(["pack", "--silent", "--pack-destination", FOLDER], inProject()).trim().split("\n").at(-1);
  rmSync(join(FOLDER, "node_modules", "sumscope"), { recursive: true, force: true });
  const tools = Object.entries(TOOLS).map(([name, version]) => `${name}@${version}`);
  npm(["install", "--silent", "--no-audit", "--prefer-offline", `./${tarball}`, ...tools], FOLDER);
}

function underPromptfoo() {
  const tests = CASES.map(({ check, summary, threshold }) => ({
    vars: { source: SOURCE, keyFacts: `${STOPS}\n${REPAIRS}`, answer: summary },
    assert: [
      {
        type: "javascript",
        value: `package:sumscope/assert:promptfoo${check}`,
        threshold,
        config: { threads: THREADS },
      },
    ],
  }));
  writeFileSync(
    join(FOLDER, "promptfoo.json"),
    JSON.stringify({ prompts: ["{{answer}}"], providers: ["echo"], tests }),
  );
  const output = join(FOLDER, "results.json");
  rmSync(output, { force: true });
  const args = [bin("promptfoo"), "eval", "--config", "promptfoo.json", "--no-cache", "--output", output];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: FOLDER, env, encoding: "utf8" });
  assert.equal(status, 100, `promptfoo should exit with its code for failed tests.\n${stdout}${stderr}`);
  const { results } = JSON.parse(readFileSync(output, "utf8")).results;
  return CASES.map(({ quoted }, i) => {
    const { pass, reason, score } = results.find(({ testIdx }) => testIdx === i).gradingResult;
    assert.ok(quoted ? !pass && reason.includes(quoted) : pass, reason);
    return [
      "promptfoo",
      `${pass ? "passed" : "failed"} as it should, at ${score.toFixed(2)}: ${reason.replace(/\s+/g, " ")}`,
    ];
  });
}

function underRunner(name, file, imports, args) {
  const cases = CASES.filter(({ threshold }) => !threshold);
  const tests = cases.map(({ check, summary }, i) => {
    const record = JSON.stringify({ source: SOURCE, keyFacts: [STOPS, REPAIRS], summary });
    const assertion = check === "Support" ? "assertSupported" : "assertCovers";
    return `test("case ${i}", () => checks.${assertion}(${record}, { threads: ${THREADS} }), 600000);`;
  });
  writeFileSync(join(FOLDER, file), [imports, ...tests].join("\n"));
  const { stdout, stderr } = spawnSync(process.execPath, [...args, file], { cwd: FOLDER, env, encoding: "utf8" });
  const printed = stdout + stderr;
  assert.match(printed, /2 failed, 2 passed|pass 2\n. fail 2/, printed);
  for (const { quoted } of cases) assert.ok(!quoted || printed.includes(`- "${quoted}"`), printed);
  return [[name, "two passed and two failed, as they should, quoting the claim and the fact"]];
}
