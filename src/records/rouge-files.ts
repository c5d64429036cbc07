// The files that ROUGE-1.5.5 reads: two kinds of configuration, and summaries in three formats.
import { readFileSync } from "node:fs";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { codeOf, messageOf, SumscopeError } from "../errors.ts";
import type { Warn } from "../observer.ts";
import { readTextFile } from "./text.ts";

/** One topic's files. Relative paths start from the working folder. */
export interface Evaluation {
  id: string;
  /** Its place in the configuration, for messages. */
  where: string;
  format: SummaryFormat;
  /** Each system's summary. */
  peers: Map<string, string>;
  /** The references. */
  models: string[];
}

/** Each line names a summary and then its references. */
export async function readListConfig(path: string, format: SummaryFormat, system: string): Promise<Evaluation[]> {
  const evaluations: Evaluation[] = [];
  for (const [index, line] of (await readTextFile(path)).split(/\r\n?|\n/).entries()) {
    if (!line.trim() || line.startsWith("#")) continue;
    const where = `${path}, line ${index + 1}`;
    if (line.startsWith("<")) throw new SumscopeError(`${where}: This looks like XML. Leave out -z to read it.`);
    const [peer, ...models] = line.trim().split(/[ \t]+/);
    if (models.length === 0) {
      throw new SumscopeError(`${where}: Name a summary file and then its reference files, with blanks between.`);
    }
    evaluations.push({ id: String(evaluations.length + 1), where, format, peers: new Map([[system, peer]]), models });
  }
  if (evaluations.length === 0) throw new SumscopeError(`${path} names no files. List a summary and its references.`);
  return evaluations;
}

export async function readXmlConfig(path: string): Promise<Evaluation[]> {
  const text = await readTextFile(path);
  let root: XmlElement | null;
  try {
    root = parseXml(text.trimStart()).root;
  } catch (error) {
    const problem = messageOf(error).split("\n")[0];
    throw new SumscopeError(`${path} is not valid XML: ${problem}. If it is a list of files, add -z SPL.`);
  }
  // An EVAL that repeats an ID adds to the first one.
  const partsById = new Map<string, XmlElement[]>();
  for (const element of named("EVAL", childrenOf(root))) {
    const id = attribute(element, "ID", path);
    partsById.set(id, [...(partsById.get(id) ?? []), ...childrenOf(element)]);
  }
  if (partsById.size === 0) throw new SumscopeError(`${path} has no EVAL element under its root. Add one per topic.`);
  return [...partsById].map(([id, parts]) => toEvaluation(id, parts, `${path}, EVAL ${id}`));
}

function toEvaluation(id: string, parts: XmlElement[], where: string): Evaluation {
  function required(name: string): XmlElement {
    const element = named(name, parts).at(-1);
    if (!element) throw new SumscopeError(`${where}: The element ${name} is missing. Add it.`);
    return element;
  }
  const files = (list: string, item: string, root: string): [string, string][] =>
    named(item, named(list, parts).flatMap(childrenOf)).map((element) => [
      attribute(element, "ID", where),
      `${required(root).text.trim()}/${element.text.trim()}`,
    ]);

  const models = files("MODELS", "M", "MODEL-ROOT");
  if (models.length === 0) throw new SumscopeError(`${where}: There is no reference. Add an M element under MODELS.`);
  const type = attribute(required("INPUT-FORMAT"), "TYPE", where);
  const format = summaryFormat(type);
  if (!format) throw new SumscopeError(`${where}: The format "${type}" is not supported. Use SPL, SEE or ISI.`);
  // A repeated model ID counts its last file each time.
  const lastFiles = new Map(models);
  const peers = new Map(files("PEERS", "P", "PEER-ROOT"));
  return { id, where, format, peers, models: models.map(([model]) => lastFiles.get(model) as string) };
}

function childrenOf(element: XmlElement | null): XmlElement[] {
  return element?.children.filter((child) => child instanceof XmlElement) ?? [];
}

function named(name: string, elements: XmlElement[]): XmlElement[] {
  return elements.filter((element) => element.name.toUpperCase() === name);
}

function attribute(element: XmlElement, name: string, where: string): string {
  const value = element.attributes[name];
  if (value !== undefined) return value;
  throw new SumscopeError(`${where}: An element ${element.name} has no ${name} attribute. Add it, in capitals.`);
}

/** The script ignores any line that is not exactly a sentence. `meant` spots the lines that were meant as one. */
const FORMATS = {
  SPL: { sentence: /^(.*)$/s, meant: /^/ },
  SEE: {
    sentence: /^<a (?:size="\d+" )?name="\d+">\[\d+\]<\/a>\s+<a href="#\d+" id=\d+>([^<]+)/,
    meant: /<a\s.*href.*>(?!<\/a>\s*$)[^>]+<\/a>|<a\s.*href.*><[^/]/i,
  },
  ISI: { sentence: /^<S SNTNO="[0-9a-z,]+">([^<]+)<\/S>/, meant: /<S\s[^>]*>(?!<\/S>)/i },
};

export type SummaryFormat = keyof typeof FORMATS;

export function summaryFormat(name: string): SummaryFormat | undefined {
  return (Object.keys(FORMATS) as SummaryFormat[]).find((format) => format === name.toUpperCase());
}

export interface SummaryFile {
  /** One sentence to a line. As the script never decodes, each byte outside ASCII stands as one "?". */
  sentences: string;
  /** The whole file, read as UTF-8. */
  decoded: string;
}

/** `where` is the place that names the file. Whatever the script would silently misread gets a warning. */
export function readSummaryFile(path: string, format: SummaryFormat, where: string, warn: Warn): SummaryFile {
  const bytes = readBytes(path, where);
  const lines = bytes
    .toString("latin1")
    .replace(/\P{ASCII}/gu, "?")
    .split("\n");
  const { sentence, meant } = FORMATS[format];
  const found = lines.map((line) => sentence.exec(line)?.[1]);
  const lost = lines.findIndex((line, i) => found[i] === undefined && meant.test(line));
  if (bytes.includes(0)) {
    warn(`${path} is not UTF-8 text, so its scores will be wrong. Save it as UTF-8.`);
  } else if (lines.some((line) => /\r[^\r]/.test(line))) {
    warn(`${path} ends lines with a lone carriage return, which the script takes as a blank. Use line feeds.`);
  } else if (lost >= 0) {
    warn(`${path}, line ${lost + 1} is not a well-formed ${format} sentence, and is ignored as the script would.`);
  } else if (!found.some(Boolean) && lines.some((line) => /^[^<]*\w[^<]*$/.test(line))) {
    warn(`${path} holds no ${format} sentence, so it scores 0. For plain text, use the format SPL.`);
  }
  return { sentences: found.filter(Boolean).join("\n"), decoded: bytes.toString() };
}

function readBytes(path: string, where: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const hint = "there is no such file. Relative paths start from the working folder, not from the configuration.";
    throw new SumscopeError(`${where}: Cannot read ${path}: ${codeOf(error) === "ENOENT" ? hint : messageOf(error)}`);
  }
}
