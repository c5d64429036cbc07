// Transformers' ids are from bench/fixtures/added_tokens.py.
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { fixture, readJson, scratchFolder } from "../../test/support/process.ts";
import { overBase } from "./adapter/base.ts";
import { openRepository } from "./repository.ts";
import { Tokenizer } from "./tokenizer.ts";
import { readTokenizerFiles } from "./tokenizer-files.ts";

async function tokenizerOf({ family, base, copied = [], files }) {
  const folder = scratchFolder();
  for (const path of copied) cpSync(fixture(path), join(folder, basename(path)));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  const own = await openRepository(folder, {});
  const repository = base ? overBase(own, await openRepository(fixture(base), {})) : own;
  return new Tokenizer(await readTokenizerFiles(repository, family));
}

test.each(Object.entries(readJson(fixture("tokenizers", "cases.json"))))("%s", async (_, expected) => {
  const tokenizer = await tokenizerOf(expected);
  const idsOf = (text, continues) => tokenizer.encode(text, continues).map(({ id }) => id);
  for (const [text, ids] of Object.entries(expected.ids)) {
    expect(idsOf(text), text).toEqual(ids);
    const spans = new Map(tokenizer.encode(text).map(({ start, end }) => [`${start} ${end}`, text.slice(start, end)]));
    expect([...spans.values()].join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
  }
  for (const [control, id] of Object.entries(expected.controls)) {
    expect(tokenizer.idOf(control)).toBe(id);
    expect(idsOf(`a ${control} b`)).not.toContain(id);
  }
  if (expected.template) {
    const sections = tokenizer.splitAtSpecials(expected.template.text);
    expect(sections.flatMap((each, i) => (i % 2 ? each : idsOf(each, i > 0)))).toEqual(expected.template.ids);
  }
  if (expected.opening) expect(tokenizer.opening).toEqual(expected.opening);
});
