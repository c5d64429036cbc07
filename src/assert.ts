/// <reference types="node" preserve="true" />
import { createRequire } from "node:module";
import { runInThisContext } from "node:vm";
import * as assertions from "./assertions/assertions.ts";
import * as promptfoo from "./assertions/promptfoo.ts";

export type { AssertCoversOptions, AssertSupportedOptions } from "./assertions/assertions.ts";
export type { PromptfooContext, PromptfooResult } from "./assertions/promptfoo.ts";

// Jest runs a module under globals of its own. There the copy that Node itself loads is used: see assert-required.cts.
const isUnderOtherGlobals = runInThisContext("Float32Array") !== Float32Array;
const checks: typeof assertions & typeof promptfoo = isUnderOtherGlobals
  ? createRequire(import.meta.url)("./assert-required.cjs")
  : { ...assertions, ...promptfoo };

export const { assertCovers, assertSupported, promptfooCoverage, promptfooSupport } = checks;
