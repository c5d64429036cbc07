/// <reference types="node" preserve="true" />
export {
  type AssertCoversOptions,
  type AssertSupportedOptions,
  assertCovers,
  assertSupported,
} from "./jobs/assert/assertions.ts";
export {
  type PromptfooContext,
  type PromptfooResult,
  promptfooCoverage,
  promptfooSupport,
} from "./jobs/assert/promptfoo.ts";
