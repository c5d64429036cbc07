import { checkOffsetUnit, inOffsets, type OffsetOptions, writesOffsets } from "../../records/offsets.ts";
import { withoutOrigin } from "../../report/origin.ts";
import type { BatchTask } from "./task.ts";

/**
 * The same task, working in UTF-16 whatever its records hold, and giving results in the unit that was asked for. If
 * none was, a command that adds no offsets leaves those of an earlier one as they are.
 */
export function withOffsets<Result extends object>(
  task: BatchTask<Result>,
  { offsets }: OffsetOptions,
): BatchTask<Result> {
  checkOffsetUnit(offsets);
  const { recipe } = task;
  return {
    ...task,
    recipe: recipe && { ...recipe, options: { ...recipe.options, offsets } },
    async start(...parameters) {
      const job = await task.start(...parameters);
      const { description } = job;
      if (offsets === undefined && !writesOffsets(description.command)) return job;
      const settings = { ...description.settings, ...(offsets === "code-points" && { offsets }) };
      return {
        ...job,
        description: { ...description, settings },
        work: (record, label) => inOffsets(record, { offsets }, (own) => job.work(withoutOrigin(own), label)),
      };
    },
  };
}
