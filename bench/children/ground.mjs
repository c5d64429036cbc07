import { ground, loadChecker } from "../../dist/index.js";
import { answer, timed } from "../support.mjs";

await answer(async ({ records, threads }) => {
  const checker = await loadChecker(undefined, { threads });
  // An unsupported claim goes through every step once.
  await ground(checker, { source: "The ferry stops on Sunday.", summary: "Pirates came, and they stole a yacht." });
  const seconds = [];
  for (const record of records) seconds.push((await timed(() => ground(checker, record))).seconds);
  return { seconds };
});
