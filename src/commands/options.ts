// A command's options are declared once, as a schema. Its flags, help, types, checks and signature all come from that.
// It is plain data and not zod, whose import alone would make `score` start a third slower.
import { forCaller, option, spellOptionsAs, UsageError } from "../errors.ts";

export interface Option<Value = unknown> {
  help: string;
  /** Says what is wrong with a value, if anything is. */
  problem(value: unknown): string | undefined;
  /** What stands for the value in the help, such as "<n>". A toggle has none. */
  value?: string;
  /** Reads a flag's text. `earlier` is what the same flag gave before. */
  parse?(text: string, earlier?: unknown): unknown;
  /** Turns what was parsed, such as a file's name, into what a program would pass. */
  open?(parsed: never): Promise<Value>;
  default?: Value;
  required?: boolean;
  /** If it is not the option's name in kebab case. False for an option that only a program can give. */
  flag?: string | false;
  /** The help of a toggle's second flag, which turns it off. */
  negation?: string;
  conflicts?: string[];
  /** A heading in the help. */
  group?: string;
  /** It names a model, which a signature knows by its identity and a worker by its whole path. */
  isModel?: boolean;
}

export type Schema = Record<string, Option>;

type ValueOf<Of> = Of extends Option<infer Value> ? Value : never;

/** What a program may pass. */
export type Given<Of extends Schema> = { [Name in keyof Of]?: ValueOf<Of[Name]> };

/** The same with the defaults filled in. */
export type Checked<Of extends Schema> = Given<Of> & {
  [Name in keyof Of as Of[Name] extends { default: unknown } | { required: boolean } ? Name : never]: ValueOf<Of[Name]>;
};

const mustBe = (what: string, holds: boolean): string | undefined => (holds ? undefined : `It must be ${what}.`);

/** For a value that is checked where it is used. */
export function unchecked<Value>(help: string, value?: string): Option<Value> {
  return { help, value, problem: () => undefined };
}

export function toggle(help: string): Option<boolean> {
  return { help, problem: (value) => mustBe("true or false", typeof value === "boolean") };
}

export function text(help: string, value: string): Option<string> {
  return { help, value, problem: (given) => mustBe("a text", typeof given === "string" && given !== "") };
}

/** A Hub id or a folder. A program may pass the loaded model. */
export function model<Loaded = never>(help: string): Option<string | NoInfer<Loaded>> {
  return { ...unchecked(help, "<name>"), isModel: true };
}

export function number(help: string, range = "", isInRange = (_: number): boolean => true): Option<number> {
  return {
    help,
    value: "<x>",
    parse: (typed) => (typed.trim() ? Number(typed) : Number.NaN),
    problem: (value) => mustBe(`a number ${range}`.trim(), Number.isFinite(value) && isInRange(value as number)),
  };
}

export const share = (help: string): Option<number> => number(help, "from 0 to 1", (value) => value >= 0 && value <= 1);

export function whole(help: string, least: number, most = Infinity): Option<number> {
  return {
    help,
    value: "<n>",
    parse: (typed) => (/^\d+$/.test(typed) ? Number(typed) : typed),
    problem: (value) =>
      mustBe(`a whole number, ${least} or more`, Number.isSafeInteger(value) && Number(value) >= least) ??
      mustBe(`at most ${most}`, Number(value) <= most),
  };
}

export function choice<const Name extends string>(help: string, names: readonly Name[]): Option<Name> {
  const allowed = names.length > 2 ? `one of ${names.join(", ")}` : names.join(" or ");
  return {
    help: `${names.join(" | ")}: ${help}`,
    value: "<name>",
    problem: (value) => mustBe(allowed, names.includes(value as Name)),
  };
}

/** Its flag takes the items between commas. */
export function list(help: string): Option<readonly string[]> {
  const isList = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === "string");
  return {
    help,
    value: "<a,b>",
    parse: (typed) => typed.split(",").flatMap((item) => item.trim() || []),
    problem: (value) => mustBe("a list of texts", isList(value)),
  };
}

/** A list of some of these names, each that of a `kind` of thing. */
export function choices<const Name extends string>(
  help: string,
  kind: string,
  names: readonly Name[],
): Option<readonly Name[]> {
  const { value, parse, problem } = list(help);
  function unknownIn(given: Name[]): string | undefined {
    const unknown = given.find((name) => !names.includes(name));
    return unknown === undefined ? undefined : `There is no ${kind} "${unknown}". Choose from: ${names.join(", ")}.`;
  }
  const listed = `${help}: ${names.join(", ")}`;
  return { help: listed, value, parse, problem: (given) => problem(given) ?? unknownIn(given as Name[]) };
}

/** A list for a flag that may be given several times. Its items may hold commas. */
export function repeated(help: string, value: string): Option<readonly string[]> {
  return { ...list(`${help}; repeatable`), value, parse: (typed, earlier: string[] = []) => [...earlier, typed] };
}

/** The same list, for a flag by which "none" empties it. */
export function orNone<Value>(items: Option<Value>): Option<Value> {
  return { ...items, help: `${items.help}; or none`, parse: (typed) => (typed === "none" ? [] : items.parse?.(typed)) };
}

export function group<Of extends Schema>(title: string, schema: Of): Of {
  return Object.fromEntries(Object.entries(schema).map(([name, each]) => [name, { ...each, group: title }])) as Of;
}

/** The given options with their defaults filled in, or an error that names the first wrong one. */
export function checkOptions<Of extends Schema, Options extends object>(
  schema: Of,
  given: Options,
): Options & Checked<Of> {
  const checked = { ...given } as Record<string, unknown>;
  for (const [name, { problem, required, default: usual }] of Object.entries(schema)) {
    if (checked[name] === undefined && usual !== undefined) checked[name] = usual;
    const wrong = checked[name] === undefined ? required && "It must be given." : problem(checked[name]);
    if (wrong) throw new UsageError(`The option ${forCaller({ library: name, cli: option(name) })} is wrong. ${wrong}`);
  }
  return checked as Options & Checked<Of>;
}

/** The values of a schema's options, in its order, as a run's manifest and signature record them. */
export function settingsOf<Of extends Schema>(schema: Of, options: object): Checked<Of> {
  const checked: Record<string, unknown> = checkOptions(schema, options);
  const names = Object.keys(schema).filter((name) => checked[name] !== undefined && !schema[name].isModel);
  return Object.fromEntries(names.map((name) => [name, checked[name]])) as Checked<Of>;
}

export function flagOf(schema: Schema, name: string): string {
  return schema[name]?.flag || `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** From now on, the messages of this process or thread name flags in place of options. */
export function speakOfFlags(schema: Schema): void {
  spellOptionsAs((name, value) => {
    const flag = flagOf(schema, name);
    if (value === false) return flag.replace("--", "--no-");
    if (value === undefined || value === true) return flag;
    if (value?.constructor !== Object) return `${flag} ${value}`;
    return Array.from(Object.entries(value), ([key, each]) => `${flag} ${key}=${each}`).join(" ");
  });
}
