// Which models made a result. A run folder says so once, in its manifest. The workbench says so in each result.

export interface Origin {
  /** One for each command that had a part in the result. */
  signatures: string[];
  /** Why the result needs care, such as a language model that is not the summarizer's parent. */
  notes: string[];
}

/** How a page names a result. */
export interface Named {
  /** Its id, or else its number. */
  label: string;
  system?: string;
  origin?: Origin;
}

const SIGNATURE_FIELDS = ["signature", "coverSignature", "citeSignature"];

/** A user's own `signature` does not match. */
const isSignature = (value: unknown): value is string =>
  typeof value === "string" && /^(?:explain|ground|cover)\|.+\|sumscope:/s.test(value);

export function originOf(result: object): Origin | undefined {
  const fields = result as Record<string, unknown>;
  const signatures = [...new Set(SIGNATURE_FIELDS.map((field) => fields[field]).filter(isSignature))];
  if (signatures.length === 0) return undefined;
  return { signatures, notes: Array.isArray(fields.notes) ? fields.notes.map(String) : [] };
}

/** A result that is worked on again must not go on naming the models that made it before. */
export function withoutOrigin<Fields extends object>(record: Fields): Fields {
  if (!originOf(record)) return record;
  const kept = Object.entries(record).filter(([field]) => field !== "notes" && !SIGNATURE_FIELDS.includes(field));
  return Object.fromEntries(kept) as Fields;
}

/** A signature's models by their roles and its settings by their names, in order. A quoted value may hold a bar. */
export function signatureParts(signature: string): Map<string, string> {
  const parts = signature.matchAll(/\|(\w+):((?:"(?:[^"\\]|\\.)*"|[^|])*)/gs);
  return new Map(Array.from(parts, ([, key, value]) => [key, value]));
}

/** A folder's name may hold an "@", and so does an adapter's revision, which names its base. */
export function modelOfPart(part: string): { name: string; revision?: string; config?: string; precision?: string } {
  const [, name = part, revision, config, precision] =
    /^(.*?)@((?:weights-|lora-|[0-9a-f]{40}).*?|[^@]*?)(?:\+config-(\w+))?(?:\+(int8))?$/s.exec(part) ?? [];
  return { name, revision, config, precision };
}

/** The checkers or summarizers, which a signature names first. */
export const modelsIn = ({ signatures }: Origin): string[] => [
  ...new Set(signatures.map((signature) => modelOfPart([...signatureParts(signature).values()][0]).name)),
];
