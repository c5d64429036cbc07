// An attribution method of your own, for `sumscope faithfulness --import`: a source token scores 1 if it is the token
// that was written. Usage: node examples/own-method.mjs RUN
import { readRecords } from "sumscope";

for await (const { record, error } of readRecords(process.argv[2])) {
  if (error) throw error;
  const { id, decisions, sourceTokens } = record;
  const scores = decisions.map((decision) => sourceTokens.map(({ token }) => Number(token === decision.token)));
  console.log(JSON.stringify({ id, method: "same-token", scores }));
}
