// It imports nothing, since the workbench's page opens stored explanations too.

/**
 * A stored result in today's shape. Release 0.1.0 probed a later sentence's tokens twice: `restartedP` decided, and
 * `sentenceP` had the whole summary as its prefix. That one is kept, as `wholePrefixP`.
 */
export function withOneProbe<Result extends object>(result: Result): Result {
  const stored = (result as { decisions?: unknown } | null)?.decisions;
  if (!Array.isArray(stored)) return result;
  const decisions = stored.map((decision) => {
    if (!decision?.restartedP) return decision;
    const { restartedP, ...rest } = decision;
    return { ...rest, sentenceP: restartedP, wholePrefixP: rest.sentenceP };
  });
  return { ...result, decisions };
}
