import { expect, test } from "vitest";
import { clash, findFigures } from "./figures.ts";
import { isEnglish } from "./language.ts";
import { termReader } from "./terms.ts";

test.each([
  ["8,500", [8500, 8.5]],
  ["8500", [8500]],
  ["1,234,567.5", [1234567.5]],
  ["3,1 Mio. Euro", [3100000]],
  ["12\u202f000", [12000]],
  ["£240k", [240000]],
  ["$ 4.2 m", [4200000]],
  ["5m", [5000000, 5]],
  ["thirty-six", [36]],
  ["two hundred and five thousand", [205000]],
  ["a million", [1000000]],
  ["the 23rd", [23]],
])("%s is read as %j", (text, values) => {
  expect(findFigures(text).map((figure) => figure.values)).toEqual([values]);
});

test.each([
  ["$35 million", { unit: "$" }],
  ["35 million dollars", { unit: "$" }],
  ["EUR 9", { unit: "€" }],
  ["9 €", { unit: "€" }],
  ["four per cent", { unit: "%" }],
  ["growth was -3%", { sign: "-", unit: "%" }],
  ["$-3", { sign: "-" }],
  ["minus 3", { sign: "-" }],
  ["+3", { sign: "+" }],
])("%s has %j", (text, expected) => {
  expect(findFigures(text)).toMatchObject([expected]);
});

test("a hyphen in a range, a date or a name is no minus, and a word that holds a number is none", () => {
  expect(findFigures("3-5 days, 10 - 12, 2026-03-01, COVID-19").filter(({ sign }) => sign)).toEqual([]);
  expect(findFigures("someone often tends a stone")).toEqual([]);
});

test.each([
  ["rose by 10%", "rose by 10 percentage points", "kind"],
  ["a 10-percentage-point rise", "up 10pp", undefined],
  ["rose by 60 in July", "rose by 60% in July", "kind"],
  ["15 requests failed", "15 percent of requests failed", "kind"],
  ["15% of staff", "15 staff", "kind"],
  ["a margin of 45%", "the margin is about 45 now", undefined],
  ["up from 91%", "up from 91 to 94 percent", undefined],
  ["30 days", "30 months", "kind"],
  ["£35", "$35", "currency"],
  ["growth fell to 3%", "growth fell to -3%", "sign"],
  ["output fell by 3%", "the change was -3%", undefined],
  ["a change of -3%", "output dropped 3%", undefined],
  ["it fell to 18 degrees below zero", "it fell to -18 degrees", undefined],
  ["it was -18", "it was 18", "sign"],
])("%j beside %j clashes in %s", (claimed, given, expected) => {
  expect(clash(findFigures(claimed)[0], findFigures(given)[0])).toBe(expected);
});

const match = (a, b) => {
  const [[one], [other]] = [a, b].map(termReader());
  return one.keys.some((key) => other.keys.includes(key));
};

test.each([
  ["four", "4"],
  ["three years", "36 months"],
  ["a day", "24 hours"],
  ["47 Mio. Euro", "47 Millionen Euro"],
  ["2 pm", "14:00"],
  ["caf\u00e9s", "Cafe\u0301"],
  ["Nov", "November"],
  ["sank", "sinking"],
])("%s matches %s", (a, b) => {
  expect(match(a, b)).toBe(true);
});

test.each([
  ["three years", "30 months"],
  ["2:30 pm", "14:00"],
  ["2.10.1", "2.1.10"],
  ["1.5", "15"],
])("%s does not match %s", (a, b) => {
  expect(match(a, b)).toBe(false);
});

test.each([
  ["Nobody was hurt.", true],
  ["José met Zoë at the Café de la Paix in Montréal.", true],
  ["Der Umsatz stieg im ersten Halbjahr, und der Gewinn ging zurück.", false],
  ["La biblioteca cerrará en marzo por obras en el tejado.", false],
  ["Библиотека закроется в марте.", false],
  ["图书馆三月关闭。", false],
])("is %s English? %s", (text, expected) => {
  expect(isEnglish(text)).toBe(expected);
});
