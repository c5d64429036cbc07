import { expect, test } from "vitest";
import { splitSentences } from "./sentences.ts";
import { tagWords } from "./words.ts";

const split = (text) => splitSentences(text).map(({ start, end }) => text.slice(start, end));

test.each([
  [["It rained.", "Did it stop?", "No!"]],
  [["Dr. Lee met J. K. Okoro of Acme Inc. on Jan. 5 in St. Ives.", "It cost £2.50."]],
  [["She moved to the U.S.", "The U.S. Army paid."]],
  [['"Is it so?" he asked.', '"It is."', "They left 🍞."]],
  [["he left the club .", "'It was time , ' he said . ''", "fans agreed ."]],
  [["it rained all day.", "nobody came."]],
  [["1. First point.", "He was No. 5 in 2019.", "Then he won."]],
])("splits %j", (sentences) => {
  expect(split(sentences.join(" "))).toEqual(sentences);
});

test.each([
  ["Japanese", "", ["今日は雨。", "明日は晴れ。"]],
  ["Japanese with full-width points", "", ["気温は３．５度だった．", "「寒い」と彼は言った｡", "明日は晴れ．"]],
  ["Chinese with ASCII marks", "", ["渡轮停运了吗?", "是的!!", "详见例子.com/搜索?q=1。", "“谢谢。”"]],
  ["Hindi", " ", ["आज बारिश हुई।", "क्या कल धूप होगी?", "बी.जे.पी ने कहा॥", "अच्छा।"]],
  ["Hindi without spaces", "", ["आज बारिश हुई।", "कल धूप होगी।"]],
  ["Arabic", " ", ["قال د. أحمد إن العبارة توقفت.", "متى تعود؟", "بعد ثلاثة أسابيع."]],
  ["Urdu", " ", ["آج بارش ہوئی۔", "اس نے خریدا iPhone۔", "کل دھوپ ہوگی۔"]],
  ["Amharic, Armenian and Burmese", " ", ["ዛሬ ዘነበ።", "Այսօր անձրև է։", "ဒီနေ့ မိုးရွာတယ်။", "ነገ ፀሐይ ይሆናል።"]],
  ["Russian", " ", ["А. С. Пушкин родился в Москве.", "«Правда?» спросил он."]],
  ["English beside Urdu", " ", ['Dr. Lee said "Привет!" and left‼ for the U.S. Army.', "آج بارش ہوئی۔", "It rained."]],
  [
    "Thai",
    " ",
    [
      "นายสมชาย ใจดี กล่าวว่าเรือข้ามฟากไปยังเกาะจะหยุดให้บริการในวันอาทิตย์นี้",
      "วิศวกรคาดว่าการซ่อมแซมจะใช้เวลา 3 สัปดาห์และเรือลำเล็ก ๆ จะรับส่งผู้โดยสาร ทุกวัน",
    ],
  ],
])("splits %s", (_, gap, sentences) => {
  expect(split(sentences.join(gap))).toEqual(sentences);
});

test("a line break ends a sentence, and blank lines are none", () => {
  expect(split("A headline\r\n\r\n  By the news desk\nIt rained. It stopped\n")).toEqual([
    "A headline",
    "By the news desk",
    "It rained.",
    "It stopped",
  ]);
  expect(split(" \n ")).toEqual([]);
});

test("hard-wrapped lines are joined, but not a headline or a new paragraph", () => {
  const wrapped = [
    "Ferry to stop",
    "The island ferry will stop running on Sunday because",
    "of a cracked shaft. Engineers from the shipyard in",
    "Oban expect the repair to take about three weeks, or",
    "more.",
    "",
    "A smaller boat will run.",
  ];
  expect(split(wrapped.join("\n"))).toEqual([
    "Ferry to stop",
    "The island ferry will stop running on Sunday because\nof a cracked shaft.",
    "Engineers from the shipyard in\nOban expect the repair to take about three weeks, or\nmore.",
    "A smaller boat will run.",
  ]);
});

test("words keep their offsets and letters, whatever lies between them", async () => {
  const text = "The\u00a0café 🍞 in\tŁódź didn't open.";
  const words = await tagWords(text);
  expect(words.map(({ start, end }) => text.slice(start, end))).toEqual([
    "The",
    "café",
    "🍞",
    "in",
    "Łódź",
    "did",
    "n't",
    "open",
    ".",
  ]);
  expect([words[0].pos, words[3].pos, words.at(-1).pos]).toEqual(["DET", "ADP", "PUNCT"]);
});
