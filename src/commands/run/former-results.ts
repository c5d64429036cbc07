import { withNothingSetAside } from "../../records/replaced-summary.ts";
import type { BatchTask } from "./task.ts";

/** The same task. In a run that began under rules 1, its results have their fields where the earlier ones do. */
export function withFormerResults<Result extends object>(task: BatchTask<Result>): BatchTask<Result> {
  return {
    ...task,
    async start(terms, wholeInput) {
      const job = await task.start(terms, wholeInput);
      if (terms?.rules !== 1) return job;
      return { ...job, work: async (record, label) => withNothingSetAside(await job.work(record, label), record) };
    },
  };
}
