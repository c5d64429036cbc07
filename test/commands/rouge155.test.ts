import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixture, node, ROOT, scratchFolder, sumscope } from "../support/process.ts";

const JOB = fixture("rouge", "perl-job");
const inJob = (name) => readFileSync(join(JOB, name), "utf8");
const runs = inJob("runs.tsv")
  .trim()
  .split("\n")
  .slice(1)
  .map((row) => row.split("\t"));

test.each(runs)("prints %s byte for byte", async (file, args) => {
  const result = await sumscope(["rouge155", ...args.split(" ")], { cwd: JOB });
  expect(result).toEqual({ status: 0, stdout: inJob(file), stderr: "" });
});

test("the second executable runs under the script's name, with -e and bundled flags", async () => {
  const link = join(scratchFolder(), "ROUGE-1.5.5.pl");
  symlinkSync(join(ROOT, "dist", "cli", "rouge155-main.js"), link);
  const args = "-e nowhere -c95 -2 -1 -Uam -n4 -w 1.2 config-see.xml".split(" ");
  expect((await node([link, ...args], { cwd: JOB })).stdout).toBe(inJob("expected/pyrouge-default.see.txt"));
});

function rouge155(args, files) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries({ list: "a b\n", a: "x y", b: "x y z w", ...files })) {
    writeFileSync(join(cwd, name), content);
  }
  return sumscope(["rouge155", ...args.split(" ")], { cwd });
}

const evaluation = (id, peers, models = '<M ID="A">b</M>') =>
  `<eval ID="${id}"><peer-root> . </peer-root><model-root>.</model-root><input-format TYPE="spl"/>
   <peers>${peers}</peers><models>${models}</models></eval>`;
const config = (...evaluations) => ({ config: `<any>${evaluations.join("")}</any>` });
const PEER = '<P ID="s">a</P>';

describe("reads as the script does", () => {
  test("ISI sentences, which need their closing tag first", async () => {
    const a = '<DOC>\n<S SNTNO="1,a">x y</S>\n<S SNTNO="2">z <b>w</b></S>\n</DOC>';
    const { stdout, stderr } = await rouge155("-t 2 -z isi list", { a, b: '<S SNTNO="1">x y z</S>\r\n' });
    expect(stdout).toContain("X ROUGE-L M_count: 3 P_count: 2 H_count: 2");
    expect(stderr).toContain("a, line 3 is not a well-formed ISI sentence");
  });

  test("bytes that are not UTF-8, each of which counts once towards -b", async () => {
    const { stdout } = await rouge155("-n 1 -t 2 -b 5 -z SPL list", { a: Buffer.from("x\xe9y\xe9z w", "latin1") });
    expect(stdout).toContain("X ROUGE-1 M_count: 3 P_count: 3 H_count: 3");
  });

  test("a repeated EVAL merges, and a repeated model counts its last file twice", async () => {
    const files = config(evaluation(1, PEER, '<M ID="A">a</M>'), evaluation(1, ""));
    expect((await rouge155("-t 2 config s", files)).stdout).toContain("s ROUGE-L M_count: 8 P_count: 4 H_count: 4");
  });

  test("a system that misses a topic is scored on the others, and an unknown one gets zeros", async () => {
    const files = config(evaluation(1, PEER), evaluation(2, '<P ID="t">b</P>'));
    const partial = await rouge155("config s", files);
    expect(partial.stdout).toContain("s ROUGE-L Average_R: 0.50000");
    expect(partial.stderr).toContain('EVAL 2 has no summary by the system "s"');
    const unknown = await rouge155("config u", files);
    expect(unknown.status).toBe(0);
    expect(unknown.stdout).toContain("u ROUGE-L Average_F: 0.00000 (95%-conf.int. 0.00000 - 0.00000)");
  });

  test("flags after the configuration are not flags", async () => {
    const { stdout, stderr } = await rouge155("config s -n 1", config(evaluation(1, PEER)));
    expect(stdout).not.toContain("ROUGE-1");
    expect(stderr).toContain("only before the configuration: -n 1");
  });
});

test("an empty reference scores 0 in ROUGE-W, where the script dies", async () => {
  expect((await rouge155("-w 1.20 -z SPL list", { b: "" })).stdout).toContain("X ROUGE-W-1.20 Average_F: 0.00000");
});

test.each([
  ["-z SEE list", {}, 0, "a holds no SEE sentence"],
  ["-z SPL list", { a: "Кошка спит" }, 0, "--profile unicode"],
  ["-z SPL list", { a: Buffer.from("x y", "utf16le") }, 0, "a is not UTF-8 text"],
  ["-z SPL list", { a: "x\ry" }, 0, "a ends lines with a lone carriage return"],
  ["-z SPL list", { list: "#\na gone" }, 1, "list, line 2: Cannot read gone"],
  ["-z SPL list", { list: "a" }, 1, "list, line 1: Name a summary file and then its reference"],
  ["-a list", {}, 1, "add -z SPL"],
  ["-a config", config(evaluation(7, "<P>a</P>")), 1, "EVAL 7: An element P has no ID"],
  ["-a config", config(evaluation(7, PEER, "")), 1, "EVAL 7: There is no reference"],
  ["config", {}, 2, "add -a"],
  ["-l 5 -b 5 -z SPL list", {}, 2, "not both"],
])("explains a problem (%#: %s)", async (args, files, status, message) => {
  expect(await rouge155(args, files)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});
