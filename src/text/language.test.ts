import { expect, test } from "vitest";
import { isEnglish } from "./language.ts";

test.each([
  "We've agreed. They've signed.",
  "Acme Q3 revenue up 4%; Müller resigns",
  "Action items: renew vendor contract, migrate billing database, draft onboarding guide, review quarterly budget, " +
    "schedule customer interviews, update pricing page, audit access permissions, close stale tickets, hire support " +
    "engineer, publish release notes, archive old dashboards, confirm offsite venue.",
  `Present: ${"Kovács Zsolt, Priya Raman, Sven Lindqvist, Giulia Bianchi, Oluwaseun Adeyemi, ".repeat(6)}and the chair.`,
])("English that is short, terse or full of names is English: %s", (text) => {
  expect(isEnglish(text)).toBe(true);
});

test.each([
  // Its commonest words, "a" and "is", are English words too.
  "A komp a jövő héten nem közlekedik, mert a motor tengelye eltört. A szerelők szerint a javítás három hétig is " +
    "eltarthat, addig a szigeten lakók a kisebb hajót használhatják. A polgármester azt mondta, hogy a jegyek árát a " +
    "társaság visszafizeti, és a menetrendet is módosítja a forgalom miatt.",
  "Kivuko cha kisiwa kitasimama wiki ijayo kwa sababu ya hitilafu ya injini. Wahandisi wanatarajia matengenezo " +
    "kuchukua wiki tatu, na wakazi wa kisiwa watatumia boti ndogo hadi wakati huo. Meya alisema kwamba kampuni " +
    "itarudisha bei ya tiketi kwa abiria wote, na ratiba mpya itatangazwa kesho asubuhi.",
])("a paragraph in a language whose common words are not listed is not English: %s", (text) => {
  expect(isEnglish(text)).toBe(false);
});
