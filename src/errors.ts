/** A failure that the user can mend. Its message says what is wrong, where, and what to do. */
export class SumscopeError extends Error {
  override name = "SumscopeError";
}

/** A wrong flag or option, as opposed to bad data. The CLI exits with 2. */
export class UsageError extends SumscopeError {
  override name = "UsageError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

let commandLine: typeof option | undefined;

/**
 * An option in a message, as the caller would write it: `option("probe", false)` is "`probe: false`" to a program, and
 * a flag to the CLI. It is spelled as the message is made, so no finished text, which may quote a user's, is rewritten.
 */
export function option(name: string, value?: unknown): string {
  return commandLine?.(name, value) ?? `\`${name}${value === undefined ? "" : `: ${JSON.stringify(value)}`}\``;
}

/** For advice that differs by more than an option's spelling, such as a function to call or a command to type. */
export function forCaller(advice: { library: string; cli: string }): string {
  return commandLine ? advice.cli : advice.library;
}

/** Makes the messages of this process or thread speak to a user of the command line. */
export function spellOptionsAs(flags: typeof option): void {
  commandLine = flags;
}

/** What some work gives, or its error if that is one that the user can mend. */
export function attempt<Value>(
  work: () => Value,
): { value: Value; error?: undefined } | { value?: undefined; error: SumscopeError } {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof SumscopeError) return { error };
    throw error;
  }
}

/** Throws an error again, saying where it arose if the user can mend it. */
export function failAt(where: string, error: unknown): never {
  throw error instanceof SumscopeError ? new SumscopeError(`${where}: ${error.message}`) : error;
}
