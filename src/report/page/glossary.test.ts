import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { glossed } from "./glossary.tsx";

const termsIn = (help) =>
  help.flat(2).flatMap((piece) => (piece?.props ? [[piece.props.name, piece.props.children]] : []));

test("brackets make a term of the template's own words, and never of a value", () => {
  const help = glossed`Its [mode], in ${"[risk]"}, with
    [intervals](Interval).`;
  expect(termsIn(help)).toEqual([
    ["Mode", "mode"],
    ["Interval", "intervals"],
  ]);
  expect(
    help
      .flat(2)
      .filter((piece) => typeof piece === "string")
      .join(""),
  ).toBe("Its , in [risk], with .");
  expect(() => glossed`[no such term]`).toThrow(/no "no such term"/);
});

test("every term that a view names is in the glossary", () => {
  const sources = readdirSync(import.meta.dirname, { recursive: true }).filter((name) => name.endsWith(".tsx"));
  const literals = sources.flatMap((name) => {
    const withoutValues = readFileSync(join(import.meta.dirname, name), "utf8").replace(/\$\{[^{}`]*\}/g, "");
    return [...withoutValues.matchAll(/glossed`(.*?)(?:`|\$\{)/gs)].map(([, literal]) => literal);
  });
  expect(literals.flatMap((literal) => termsIn(glossed([literal]))).length).toBeGreaterThan(30);
});
