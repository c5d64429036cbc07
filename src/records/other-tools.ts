// The files of DeepEval, RAGAS and promptfoo. Which column is the source there depends on the row, so no name can say it.
import { plainName, usualField } from "./columns.ts";
import { valueAt } from "./fields.ts";
import { isObject, listedTexts } from "./record.ts";

type Fields = Record<string, unknown>;

interface Tool {
  name: string;
  /** Columns that only its rows have together. */
  marks: string[];
  /** For each field, its columns. The first that is filled is taken. */
  fields: Record<string, string[]>;
  /** What it joins a list with in CSV and JSON Lines. */
  separator?: string;
}

/** Without a context, DeepEval's `input` is the text to summarize, and is read as the source by its name. */
const TOOLS: Tool[] = [
  {
    name: "DeepEval",
    marks: ["input", "actualoutput"],
    fields: { source: ["retrievalcontext", "context"], summary: ["actualoutput"], reference: ["expectedoutput"] },
    separator: "|",
  },
  ...["retrievedcontexts", "referencecontexts"].map((contexts) => ({
    name: "RAGAS",
    marks: [contexts, "response"],
    fields: { source: ["retrievedcontexts", "referencecontexts"], summary: ["response"] },
  })),
  {
    name: "RAGAS",
    marks: ["contexts", "answer"],
    fields: { source: ["contexts"], summary: ["answer"], reference: ["groundtruth"] },
  },
];

/** Of promptfoo's results, and of DeepEval's runs. A conversation is no record, and fails as one rather than go unread. */
export function casesIn(file: Fields): unknown[] | undefined {
  const results = valueAt(file, "results.results");
  if (Array.isArray(results)) return results;
  const { testCases, conversationalTestCases } = isObject(file.testRunData) ? file.testRunData : file;
  return Array.isArray(testCases) ? testCases.concat(conversationalTestCases ?? []) : undefined;
}

const isFilled = (value: unknown): boolean => value !== null && String(value).trim() !== "";

/**
 * Returns how to give the rows of these columns a record's own names, if they are another tool's. A field or column that
 * the user has `named` is left as it is.
 */
export function toolOf(columns: string[], named: string[]): { name: string; read(row: Fields): Fields } | undefined {
  const isOpen = (field: string): boolean => !named.includes(field) && !columns.includes(field);
  if (columns.includes("vars") && columns.includes("provider") && isOpen("summary")) {
    return { name: "promptfoo", read: (row) => fromPromptfoo(row, isOpen("source")) };
  }
  const columnOf = (name: string): string | undefined => columns.find((column) => plainName(column) === name);
  const tool = TOOLS.find(({ marks }) => marks.every(columnOf));
  if (!tool) return undefined;

  function read(row: Fields): Fields {
    const { fields, separator } = tool as Tool;
    const renamed = { ...row };
    for (const [field, names] of Object.entries(fields).filter(([field]) => isOpen(field))) {
      const own = names.flatMap((name) => columnOf(name) ?? []).filter((column) => !named.includes(column));
      const contentOf = (column: string): unknown => {
        const cell = field === "source" && typeof row[column] === "string" ? listedTexts(row[column]) : row[column];
        return field === "source" && separator && typeof cell === "string" ? cell.split(separator) : cell;
      };
      // An empty summary is kept, so that its record fails.
      const column = own.find((each) => field === "summary" || isFilled(contentOf(each)));
      if (column === undefined) continue;
      renamed[field] = contentOf(column);
      delete renamed[column];
    }
    return renamed;
  }
  return { name: tool.name, read };
}

/** The test's variables become columns. A system is a prompt and a provider, and a failed call leaves no summary. */
function fromPromptfoo({ vars, ...row }: Fields, needsSource: boolean): Fields {
  const variables = isObject(vars) ? vars : {};
  const texts = Object.entries(variables).filter(([name, value]) => typeof value === "string" && !usualField(name));
  const isUnnamed = needsSource && !Object.keys(variables).some((name) => usualField(name) === "source");
  const output = valueAt(row, "response.output") ?? null;
  const label = valueAt(row, "prompt.label");
  const prompt =
    typeof label === "string" && /^.{1,60}$/.test(label) ? label : `prompt ${Number(row.promptIdx ?? 0) + 1}`;
  return {
    ...row,
    ...variables,
    ...(isUnnamed && texts.length === 1 && { source: texts[0][1] }),
    ...(variables.summary !== undefined && { summaryOriginal: variables.summary }),
    summary: typeof output === "object" && output !== null ? JSON.stringify(output, null, 2) : output,
    system: `${prompt} (${valueAt(row, "provider.label") || valueAt(row, "provider.id")})`,
    ...(row.testIdx !== undefined && { topic: row.testIdx }),
    vars,
  };
}
