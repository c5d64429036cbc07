// The tiny checker's weights are random, so its verdicts are scripted: a hypothesis is entailed if the premise has it.

import { afterAll, describe, expect, test } from "vitest";
import { assertCovers, assertSupported, promptfooCoverage, promptfooSupport } from "../../src/assert.ts";
import { DEFAULT_CHECKER } from "../../src/entailment/checker.ts";
import { loadChecker } from "../../src/index.ts";
import { tinyEncoder } from "../support/encoders.ts";
import { node, ROOT } from "../support/process.ts";

const [STOPS, REPAIRS, INVENTED] = [
  "The ferry stops on Sunday.",
  "Repairs take three weeks.",
  "Repairs take nine years.",
];
const SOURCE = `${STOPS} ${REPAIRS}`;
const KEY_FACTS = [STOPS, REPAIRS];
const GERMAN = "Die Fähre ist nicht da, und das Dorf ist in Sorge.";

const tiny = await loadChecker(tinyEncoder("deberta"), { threads: 1 });
afterAll(() => tiny.dispose());
const checker = {
  ...tiny,
  judge: async (pairs) =>
    (await tiny.judge(pairs)).map((judgment, i) => {
      const isEntailed = pairs[i].premise.includes(pairs[i].hypothesis);
      const tokens = judgment.tokens.map((token) => ({ ...token, similarity: isEntailed ? 0.95 : 0.3 }));
      return { ...judgment, tokens, doubt: isEntailed ? -6 : 8 };
    }),
};

describe("assertSupported", () => {
  test("resolves to the checked summary, or names the failed claim and its evidence", async () => {
    const { claims } = await assertSupported({ source: SOURCE, summary: STOPS }, { checker });
    expect(claims).toMatchObject([{ verdict: "supported" }]);

    const record = { source: SOURCE, summary: `${STOPS} ${INVENTED}` };
    const { name, message } = await assertSupported(record, { checker }).catch((error) => error);
    expect(name).toBe("AssertionError");
    expect(message.split("\n").filter((line) => line.startsWith("- "))).toEqual([expect.stringContaining(INVENTED)]);
    expect(message).toContain(`The source says: "${REPAIRS}"`);
    expect((await assertSupported(record, { checker, maxRisk: 1 })).risk).toBeGreaterThan(0.5);
  });

  test.each([
    [{ source: SOURCE }, {}, 'no "summary"'],
    [{ source: SOURCE, summary: null }, {}, 'no "summary"'],
    [{ source: SOURCE, summary: " " }, {}, "empty"],
    [{ source: SOURCE, summary: "Sure! Here is a summary:" }, {}, "no claim"],
    [{ summary: STOPS }, {}, 'no "source"'],
    [
      { source: GERMAN, summary: GERMAN },
      { checker: { ...checker, name: DEFAULT_CHECKER } },
      "does not seem to be English",
    ],
    [STOPS, {}, "must be a JSON object"],
    [{ source: SOURCE, summary: STOPS }, { maxRisk: 50 }, "maxRisk"],
    [{ source: SOURCE, summary: STOPS }, { threshold: 0.1 }, "threshold"],
  ])("does not pass %j unchecked (%#)", async (record, options, message) => {
    await expect(assertSupported(record, { checker, maxRisk: 1, ...options })).rejects.toThrow(message);
  });
});

describe("assertCovers", () => {
  test("asks for every key fact, or for a coverage, and names what is omitted", async () => {
    const record = { summary: STOPS, keyFacts: KEY_FACTS };
    expect((await assertCovers({ ...record, summary: SOURCE }, { checker })).facts).toHaveLength(2);
    await expect(assertCovers(record, { checker })).rejects.toThrow(
      new RegExp(`omits 1 of 2 facts.*\n- "${REPAIRS}"$`),
    );
    expect((await assertCovers(record, { checker, minCoverage: 0.4 })).coverage).toBeLessThan(0.6);
    await expect(assertCovers(record, { checker, minCoverage: 0.6 })).rejects.toThrow("the limit 0.6");
  });

  test.each([
    [{ summary: "", reference: SOURCE }, "facts from the references. Its coverage is 0 in 0 words"],
    [{ summary: STOPS, keyFacts: [] }, "holds no key fact"],
    [{ keyFacts: KEY_FACTS }, 'no "summary"'],
    [{ summary: GERMAN, keyFacts: [GERMAN] }, "does not seem to be English"],
  ])("does not pass %j", async (record, message) => {
    await expect(assertCovers(record, { checker: { ...checker, name: DEFAULT_CHECKER } })).rejects.toThrow(message);
  });
});

describe("for promptfoo", () => {
  test("the output is the summary, and the variables are read as columns", async () => {
    const context = { vars: { article: SOURCE, summary: STOPS }, config: { checker } };
    expect(await promptfooSupport(STOPS, context)).toMatchObject({ pass: true });
    expect(await promptfooSupport(INVENTED, context)).toMatchObject({
      pass: false,
      reason: expect.stringContaining(INVENTED),
    });

    const named = { vars: { must: KEY_FACTS.join("\n") }, config: { checker, fields: { keyFacts: "must" } } };
    expect(await promptfooCoverage(SOURCE, named)).toMatchObject({ pass: true });
    expect(await promptfooCoverage(STOPS, named)).toMatchObject({
      pass: false,
      reason: expect.stringContaining(REPAIRS),
    });
    await expect(promptfooCoverage({ text: SOURCE }, named)).rejects.toThrow("The output is no text");
  });

  test.each([
    [promptfooCoverage, STOPS, 0.4, true],
    [promptfooCoverage, SOURCE, 1, false],
    [promptfooSupport, STOPS, 1, false],
    [promptfooSupport, INVENTED, 0, true],
  ])("%o of %j heeds a threshold of %d", async (grade, output, threshold, pass) => {
    const own = { type: "javascript", value: `package:sumscope/assert:${grade.name}`, config: { checker }, threshold };
    const test = {
      assert: [
        { type: "latency", threshold: 900 },
        { type: "assert-set", assert: [own] },
      ],
    };
    const context = { vars: { source: SOURCE, keyFacts: KEY_FACTS }, config: own.config, test };
    expect((await grade(output, context)).pass).toBe(pass);
  });
});

test("require and import share one model, which is loaded once and lets the process end", async () => {
  const program = `
    const { cpSync, mkdtempSync, rmSync } = require("node:fs");
    const checker = mkdtempSync(require("node:os").tmpdir() + "/sumscope-");
    cpSync(${JSON.stringify(tinyEncoder("deberta"))}, checker, { recursive: true });
    const [record, options] = [${JSON.stringify({ summary: SOURCE, keyFacts: KEY_FACTS })}, { checker, minCoverage: 0 }];
    require("sumscope/assert").assertCovers(record, options).then(async (first) => {
      rmSync(checker + "/config.json");
      const second = await (await import("sumscope/assert")).assertCovers(record, options);
      console.log(first.facts.length, first.coverage === second.coverage);
    }).finally(() => process.on("exit", () => rmSync(checker, { recursive: true })));`;
  expect(await node(["--eval", program], { cwd: ROOT })).toMatchObject({ status: 0, stdout: "2 true\n" });
});
