// Whether models fit in this machine's memory. A process that runs out is killed without a word, so it asks first.
import { totalmem } from "node:os";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { sum } from "../../stats/describe.ts";
import type { Engine } from "../../tensor/engine.ts";

/** Node, the runtime, the tokenizers and a small batch of work. */
const OVERHEAD = 0.5e9;

const LIMIT = "SUMSCOPE_MEMORY_GB";

/** Keeps count of the weights that will be in memory together. */
export class MemoryBudget {
  private readonly limit = memoryLimit();
  private reserved = new Map<string, number>();

  /** Weights are counted as 32-bit floats, and take this share of that. */
  private readonly share: number;

  constructor(private readonly engine: Pick<Engine, "precision" | "sharesWeights">) {
    this.share = engine.precision === "int8" ? 1 / 4 : 1;
  }

  /** For a model's forward passes. */
  reserveModel(name: string, bytes: number): void {
    const beside = this.reserved.size > 0 ? ", with what is already loaded," : "";
    this.reserve(name, bytes, `${name}${beside} needs`, "Use a smaller model");
  }

  /** For weights that are held as their file has them, whatever the engine's precision. */
  reserveFile(name: string, bytes: number): void {
    this.reserveModel(name, bytes / this.share);
  }

  /** For a model that could not be loaded after all. */
  release(name: string): void {
    this.reserved.delete(name);
  }

  /** A gradient takes a forward session and a backward one, which may share their weights. */
  reserveGradients(name: string, bytes: number): void {
    const advice = `Use ${option("methods", ["attention"])} or occlusion, or a smaller model`;
    const copies = this.engine.sharesWeights ? 1 : 2;
    this.reserve(`gradients of ${name}`, copies * bytes, `Gradients of ${name} need`, advice);
  }

  /** For a pass that saves `bytes` for its gradient, once every other session has made way. */
  checkPass(name: string, tokens: number, bytes: number): void {
    const weights = this.reserved.get(`gradients of ${name}`) ?? 0;
    const advice = `Lower ${option("maxSourceTokens")}, or use ${option("methods", ["attention"])}`;
    this.check(bytes + weights, `Gradients over ${tokens} input tokens need`, advice);
  }

  /** For a source that takes `bytes` to encode, beside all that is loaded. */
  checkSource(tokens: number, bytes: number): void {
    const weights = sum([...this.reserved.values()]);
    this.check(bytes + weights, `Reading ${tokens} input tokens needs`, `Lower ${option("maxSourceTokens")}`);
  }

  private reserve(key: string, bytes: number, subject: string, advice: string): void {
    const all = new Map(this.reserved).set(key, this.share * bytes);
    this.check(sum([...all.values()]), subject, advice);
    this.reserved = all;
  }

  private check(bytes: number, subject: string, advice: string): void {
    if (OVERHEAD + bytes <= this.limit) return;
    const [need, limit] = [OVERHEAD + bytes, this.limit].map((each) => `${(each / 1e9).toFixed(1)} GB`);
    throw new SumscopeError(
      `${subject} about ${need} of memory, and the limit here is ${limit}. ${advice}, or set ${LIMIT} if more can be had.`,
    );
  }
}

/** The machine's memory, or a container's share of it. */
function memoryLimit(): number {
  const given = process.env[LIMIT];
  if (!given) return Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (!(Number(given) > 0)) throw new UsageError(`${LIMIT} must be a number of gigabytes, such as 32, not "${given}".`);
  return Number(given) * 1e9;
}
