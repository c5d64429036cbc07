import fc from "fast-check";
import { expect, test } from "vitest";
import { INPUT } from "./common-options.ts";
import { checkOptions, choice, list, model, settingsOf, toggle, whole } from "./options.ts";
import { allCommands } from "./table.ts";

const SCHEMA = {
  steps: { ...whole("", 1, 9), default: 3 },
  lm: model(""),
  layer: choice("", ["top", "bottom"]),
  twice: toggle(""),
};

test("defaults are filled in, and the settings hold a schema's own options in its order, without models", () => {
  expect(checkOptions(SCHEMA, { other: 1, steps: undefined })).toEqual({ other: 1, steps: 3 });
  const settings = settingsOf(SCHEMA, { twice: true, other: 1, lm: "gpt2", layer: "top" });
  expect(JSON.stringify(settings)).toBe('{"steps":3,"layer":"top","twice":true}');
});

test.each([
  [{ steps: 10 }, "The option steps is wrong. It must be at most 9."],
  [{ steps: 1.5 }, "It must be a whole number, 1 or more."],
  [{ layer: "side" }, "It must be top or bottom."],
  [{ twice: "yes" }, "It must be true or false."],
])("%j is refused", (given, message) => {
  expect(() => checkOptions(SCHEMA, given)).toThrow(message);
});

test("a flag's text is a whole number only if it is all digits", () => {
  const { parse, problem } = whole("", 0);
  fc.assert(
    fc.property(
      fc.stringMatching(/^[0-9.ex -]{0,6}$/),
      (typed) => (problem(parse(typed)) === undefined) === /^\d+$/.test(typed),
    ),
    { seed: 1 },
  );
});

test("lists and repeated columns are read as they are typed", () => {
  expect(list("").parse(" a, b,,")).toEqual(["a", "b"]);
  const typed = ["source=body", "reference=r1", "reference=r2", "reference=r3"];
  const fields = typed.reduce((earlier, each) => INPUT.fields.parse(each, earlier), undefined);
  expect(fields).toEqual({ source: "body", references: "r1,r2,r3" });
});

test("every command's defaults pass its own checks", async () => {
  const options = (await allCommands()).flatMap(({ options }) => Object.values(options));
  const usual = options.filter((option) => option.default !== undefined);
  expect(usual.length).toBeGreaterThan(20);
  expect(usual.filter((option) => option.problem(option.default))).toEqual([]);
});
