import { expect, test } from "vitest";
import { signatureOf } from "../../../runs/manifest.ts";
import { differences, SCORING } from "./differences.ts";

const signed = (summarizer, settings = {}) => signatureOf("explain", { summarizer }, settings);
const MODEL = { name: "a/model", revision: "1" };

test("a model that has moved is the same, and one with other weights or another precision is not", () => {
  const from = (model) => differences(signed(MODEL), signed({ ...MODEL, ...model }));
  expect(from({ name: "folder" })).toEqual([]);
  expect(from({ revision: "2" })).toEqual(["the summarizer a/model@1 (now a/model@2)"]);
  expect(from({ precision: "int8" })).toEqual(["the summarizer a/model@1 (now a/model@1+int8)"]);
  expect(from({ configDigest: "ab" })).toEqual([]);
  const adapter = { name: "@me/adapter", revision: `lora-12+a/model@${"c".repeat(40)}` };
  expect(from(adapter)).toEqual(["the summarizer a/model (now @me/adapter)"]);
  // One that has not been looked up has only its name.
  expect(from({ revision: "" })).toEqual([]);
  expect(from({ name: "other", revision: "" })).toEqual(["the summarizer a/model (now other)"]);
});

test("a prompt is compared whole, whatever it holds", () => {
  const [before, after] = ["x", "y"].map((end) => signed(MODEL, { prompt: `"<|steps:1|>{source}${end}`, steps: 8 }));
  expect(differences(before, after)).toEqual(['prompt "\\"<|steps:1|>{source}x" (now "\\"<|steps:1|>{source}y")']);
  expect(differences(before, after, ["steps"])).toEqual([]);
});

test("a language that was chosen differs from the checkpoint's own, which no signature names", () => {
  const [own, chosen] = [undefined, "de_DE"].map((summaryLanguage) =>
    signed(MODEL, { prompt: "{source}", summaryLanguage }),
  );
  expect(differences(own, chosen, SCORING)).toEqual(["summaryLanguage by default (now de_DE)"]);
  expect(differences(chosen, own, SCORING)).toEqual(["summaryLanguage de_DE (now by default)"]);
  expect(differences(chosen, signed(MODEL))).toEqual([]);
});
