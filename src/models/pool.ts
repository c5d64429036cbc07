import { type Checkpoint, loadCheckpoint } from "../checkpoint/checkpoint.ts";
import { int8Cache } from "../checkpoint/int8-cache.ts";
import { readStored } from "../checkpoint/weight-file.ts";
import { option, UsageError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import { DEVICE_NAMES, type Device, PRECISIONS, type Precision } from "../tensor/devices.ts";
import { Engine } from "../tensor/engine.ts";
import { matmulRate } from "../tensor/rate.ts";
import type { Model } from "./capabilities.ts";
import { MemoryBudget } from "./runtime/memory-budget.ts";

export interface PoolOptions {
  /** Where the model runs. By default the CPU, which is never used in place of a device that is missing. */
  device?: Device;
  /** `int8` is faster, takes less memory, and gives slightly other results. By default `float32`. */
  precision?: Precision;
  /** By default, one for each core. */
  threads?: number;
  /** Bytes that a batch of work may take beyond the weights. By default 1 GB. */
  memory?: number;
  /** @internal Downloads no weights. The models have their revisions and settings, and cannot be run. */
  outlineOnly?: boolean;
}

/** Models of any kind that are loaded together: they run on one engine, within one budget, and are freed together. */
export class ModelPool {
  readonly budget: MemoryBudget;
  private readonly shared = new Map<string, Promise<unknown>>();
  private readonly disposers: (() => Promise<void>)[] = [];

  private constructor(
    readonly engine: Engine,
    /** Bytes that one batch's intermediate values may take, beyond the weights. */
    readonly memory: number,
    readonly outlineOnly?: boolean,
  ) {
    this.budget = new MemoryBudget(engine);
  }

  /** llama.cpp has GPU libraries of its own, so a pool for a GGUF file does not ask for the engine's. */
  static async open(options: PoolOptions & Observer, needsEngine = true): Promise<ModelPool> {
    const { device = "cpu", precision = "float32", threads, memory = 1e9 } = options;
    checkCounts({ threads, memory });
    if (!DEVICE_NAMES.includes(device)) throw new UsageError(`device must be one of: ${DEVICE_NAMES.join(", ")}.`);
    if (!PRECISIONS.includes(precision)) throw new UsageError(`precision must be one of: ${PRECISIONS.join(", ")}.`);
    if (precision === "int8" && device !== "cpu") {
      throw new UsageError(
        `${option("precision", "int8")} runs only on the CPU. Use ${option("device", "cpu")}, ` +
          `or ${option("precision", "float32")} on ${device}.`,
      );
    }
    const int8Files = precision === "int8" ? int8Cache(options) : undefined;
    const engine = new Engine({ device, threads, readStored, int8Files });
    if (needsEngine && device !== "cpu") await engine.checkDevice();
    return new ModelPool(engine, memory, options.outlineOnly);
  }

  /** Refuses a model before its weights are fetched, if `config` throws or if `bytes` do not fit the budget. */
  async load(
    name: string,
    observer: Observer,
    checks: { config(config: Checkpoint["config"]): unknown; bytes(outline: Checkpoint): number },
  ): Promise<Checkpoint> {
    const outline = (checkpoint: Checkpoint): void => this.budget.reserveModel(name, checks.bytes(checkpoint));
    const { outlineOnly } = this;
    return loadCheckpoint(name, observer, { config: checks.config, outline, outlineOnly }).catch((error: unknown) => {
      this.budget.release(name);
      throw error;
    });
  }

  /** Loads once for each key. A failure is forgotten, so that it can be tried again. */
  share<Loaded>(key: string, load: () => Promise<Loaded>): Promise<Loaded> {
    const model = this.shared.get(key) ?? load();
    this.shared.set(key, model);
    model.catch(() => this.shared.delete(key));
    return model as Promise<Loaded>;
  }

  readonly peakRate = (): Promise<number> => this.share("rate", () => matmulRate(this.engine));

  /** For what does not run on the engine. */
  onDispose(dispose: () => Promise<void>): void {
    this.disposers.push(dispose);
  }

  readonly dispose = async (): Promise<void> => {
    for (const dispose of this.disposers.splice(0)) await dispose();
    await this.engine.dispose();
  };
}

/** What every kind of model says of itself. */
export function modelOf({ name, revision, configDigest, tokenizer }: Checkpoint, { engine }: ModelPool): Model {
  return { name, revision, configDigest, tokenizer, precision: engine.precision };
}

export function checkCounts(options: Record<string, number | undefined>): void {
  for (const [key, value] of Object.entries(options)) {
    if (!Number.isInteger(value ?? 1) || (value ?? 1) < 1)
      throw new UsageError(`${key} must be a whole number, 1 or more.`);
  }
}
