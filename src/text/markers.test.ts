import { expect, test } from "vitest";
import { breakLinesAt, findReasoning, findSentenceMarkers } from "./markers.ts";
import type { Span } from "./span.ts";

const found = (find: (text: string) => Span[], text: string) =>
  find(text).map(({ start, end }) => text.slice(start, end));

test.each([
  ["<t> Rain fell . </t> <t> Roads closed . </t>", ["<t>", "</t> <t>", "</t>"]],
  ["Rain fell.<n>Roads closed<q>So did schools [X_SEP] and shops", ["<n>", "<q>", "[X_SEP]"]],
  ["A List<T> is fine if n <t or <table> is empty.", []],
])("finds the sentence markers in %j", (text, markers) => {
  expect(found(findSentenceMarkers, text)).toEqual(markers);
});

test.each([
  ["<think>\nOne line.\n</think>\n\nThe dam held.", ["<think>\nOne line.\n</think>"]],
  ["<Thinking>a</Thinking> It held. [THINK]b[/THINK]", ["<Thinking>a</Thinking>", "[THINK]b[/THINK]"]],
  ["One line will do.\n</think>\nThe dam held.", ["One line will do.\n</think>"]],
  ["\n<think>The user wants", ["<think>The user wants"]],
  ["<think>a <think> b</think> It held.</think>", ["<think>a <think> b</think>"]],
  ["The model opens with <think> and goes on.", []],
  ["It wraps notes in `<think>` and `</think>`.", []],
])("finds the reasoning in %j", (text, blocks) => {
  expect(found(findReasoning, text)).toEqual(blocks);
});

test("breaks lines where spans were, and leaves a text without any as it is", () => {
  const text = "<t> Rain fell . </t> <t> Roads closed .\nSo did schools . </t>";
  expect(breakLinesAt(text, findSentenceMarkers(text))).toBe("Rain fell .\nRoads closed .\nSo did schools .");
  expect(breakLinesAt(" Rain fell. ", [])).toBe(" Rain fell. ");
});
