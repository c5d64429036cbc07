import type { InferenceSession, Tensor as RuntimeTensor } from "onnxruntime-node";
import { messageOf, option, SumscopeError } from "../errors.ts";
import { type Floats, zeros } from "./array.ts";
import { usableCores } from "./cores.ts";
import { DEVICE_NEEDS, type Device, type Precision } from "./devices.ts";
import { inOrder, type Stored, type Tensor } from "./graph.ts";
import { type Feeds, freeNow, Held, type Value } from "./held.ts";
import { activationLevels, type Int8Files, operandOf, productsWithWeights } from "./int8.ts";
import { type Int8Plan, lower } from "./lower.ts";
import { exp, input } from "./ops.ts";
import { loadRuntime } from "./runtime.ts";
import { SharedWeights } from "./shared-weights.ts";

export interface ProgramGraph<In extends string, Out extends string> {
  inputs: Record<In, Tensor>;
  outputs: Record<Out, Tensor>;
  /** Outputs that only other programs read. */
  held?: Record<string, Tensor>;
  /** Gives memory back after each run, in place of keeping it for the next. Slower, but outputs are not held twice. */
  releasesMemory?: boolean;
  /** For a program of tall products, which gain little from a packed copy of their weights: see `SharedWeights`. */
  sharesWeights?: boolean;
}

export interface Program<In extends string, Out extends string> {
  /** Only the wanted outputs, by default all of them, are copied out of the runtime. */
  run<Wanted extends Out = Out>(feeds: Record<In, Value>, wanted?: readonly Wanted[]): Promise<Record<Wanted, Floats>>;
  /** The same, with the graph's held values too. */
  hold<Wanted extends Out = Out>(
    feeds: Record<In, Value>,
    wanted?: readonly Wanted[],
  ): Promise<Held & { outputs: Record<Wanted, Floats> }>;
}

export interface EngineOptions {
  threads?: number;
  device?: Device;
  /** If it is given, products with stored weights are taken in 8 bits. */
  int8Files?: Int8Files;
  /** If it is given, programs can share their weights. */
  readStored?: (at: Stored) => Floats;
}

interface Session {
  session: InferenceSession;
  /** What every run is fed. */
  weights?: Record<string, Floats>;
}

type AnyGraph = ProgramGraph<string, string>;

/** Runs graphs on ONNX Runtime, and owns the sessions that do so. */
export class Engine {
  readonly device: Device;
  readonly threads: number;
  readonly precision: Precision;
  private readonly sessions = new Map<object, Promise<Session>>();
  private readonly onDevice = new Set<RuntimeTensor>();
  private readonly shared: SharedWeights | undefined;
  private levels: Promise<number> | undefined;
  private disposed = false;
  private hasRun = false;

  constructor(private readonly options: EngineOptions = {}) {
    const { threads = usableCores(), device = "cpu", int8Files, readStored } = options;
    this.device = device;
    this.threads = threads;
    this.precision = int8Files ? "int8" : "float32";
    // A GPU would be sent the weights at every run, and 8-bit ones differ with the direction.
    this.shared = readStored && device === "cpu" && !int8Files ? new SharedWeights(readStored) : undefined;
  }

  get sharesWeights(): boolean {
    return this.shared !== undefined;
  }

  /** Whether held values stay in a GPU's memory. The runtime's Node binding can leave them there only under WebGPU. */
  get holdsOnDevice(): boolean {
    return this.device === "webgpu";
  }

  /** A session holds its own packed copy of the weights, so it is made at the first run and serves every size. */
  program<In extends string, Out extends string>(graph: ProgramGraph<In, Out>): Program<In, Out> {
    const all = Object.keys(graph.outputs);
    const outputsOf = <Wanted extends Out>(results: Record<string, RuntimeTensor>, wanted: readonly string[]) =>
      Object.fromEntries(wanted.map((name) => [name, arrayOf(results[name])])) as Record<Wanted, Floats>;
    return {
      run: async (feeds, wanted) => outputsOf(await this.execute(graph, feeds, wanted ?? all), wanted ?? all),
      hold: async <Wanted extends Out>(feeds: Record<In, Value>, wanted?: readonly Wanted[]) => {
        const names = Object.keys(graph.held ?? {});
        const results = await this.execute(graph, feeds, [...(wanted ?? all), ...names]);
        return Object.assign(this.held(names, results), { outputs: outputsOf<Wanted>(results, wanted ?? all) });
      },
    };
  }

  /** Fails, saying what to install, unless the device can run a graph. */
  async checkDevice(): Promise<void> {
    const x = input([1]);
    await this.program({ inputs: { x }, outputs: { y: exp(x) } }).run({ x: zeros([1]) });
    this.hasRun = true;
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.freeOnDevice([...this.onDevice]);
    await this.releaseSessions();
  }

  /** Frees every session's weights and working memory. Each is made again when it is next needed. */
  async releaseSessions(): Promise<void> {
    const sessions = await Promise.allSettled(this.sessions.values());
    this.sessions.clear();
    for (const session of sessions) if (session.status === "fulfilled") await session.value.session.release();
    this.shared?.forget();
  }

  private async execute(
    graph: AnyGraph,
    feeds: Feeds,
    wanted: readonly string[],
  ): Promise<Record<string, RuntimeTensor>> {
    const { Tensor } = await loadRuntime();
    const { session, weights } = await this.sessionFor(graph).catch(this.blameDevice);
    const tensors = Object.entries({ ...feeds, ...weights }).map(([name, value]) => [
      name,
      "tensor" in value ? value.tensor : new Tensor(value.data, value.shape),
    ]);
    // A session that leaves some outputs on the device must be asked for all of them.
    const fetched = this.binds(graph) ? session.outputNames : wanted;
    const results = await session.run(Object.fromEntries(tensors), fetched).catch(this.blameDevice);
    for (const [name, tensor] of Object.entries(results)) if (!wanted.includes(name)) tensor.dispose();
    return results;
  }

  private readonly blameDevice = (error: unknown): never => {
    if (this.device === "cpu") throw error;
    // The runtime's messages begin with the place in its own source.
    const parts = messageOf(error).split(/was false\. |: (?=Failed to load)/);
    const cause = parts[parts.length - 1].trim();
    throw new SumscopeError(
      this.hasRun
        ? `The device ${this.device} failed (${cause}). If its memory is full, lower ${option("memory")} ` +
            `or ${option("maxSourceTokens")}, or use ${option("device", "cpu")}.`
        : `The device ${this.device} cannot be used (${cause}). ${DEVICE_NEEDS[this.device]} ` +
            `Or use ${option("device", "cpu")}.`,
    );
  };

  private held(names: readonly string[], results: Record<string, RuntimeTensor>): Held {
    const tensors = names.map((name) => results[name]);
    const named = (values: Value[]) => Object.fromEntries(names.map((name, i) => [name, values[i]]));
    if (!this.holdsOnDevice) {
      const arrays = tensors.map(arrayOf);
      return new Held(named(arrays), () => freeNow(arrays));
    }
    for (const tensor of tensors) this.onDevice.add(tensor);
    return new Held(named(tensors.map((tensor) => ({ shape: tensor.dims, tensor }))), () => this.freeOnDevice(tensors));
  }

  private freeOnDevice(tensors: readonly RuntimeTensor[]): void {
    for (const tensor of tensors) if (this.onDevice.delete(tensor)) tensor.dispose();
  }

  private binds({ held }: AnyGraph): boolean {
    return this.holdsOnDevice && held !== undefined;
  }

  private sessionFor(graph: AnyGraph): Promise<Session> {
    if (this.disposed) throw new SumscopeError("The model has been disposed. Load it again.");
    const session = this.sessions.get(graph) ?? this.createSession(graph);
    this.sessions.set(graph, session);
    // A conversion that was cancelled, or ran out of space, can be tried again.
    session.catch(() => this.sessions.delete(graph));
    return session;
  }

  private async int8PlanFor({ inputs, outputs }: AnyGraph): Promise<Int8Plan | undefined> {
    if (!this.options.int8Files) return undefined;
    const products = productsWithWeights(inOrder(Object.values(outputs)), Object.values(inputs));
    const files = await this.options.int8Files(products.map(operandOf));
    this.levels ??= activationLevels();
    return { files: new Map(products.map((product, i) => [product, files[i]])), levels: await this.levels };
  }

  private async createSession(graph: AnyGraph): Promise<Session> {
    const { held = {}, releasesMemory, sharesWeights } = graph;
    const whole = { inputs: graph.inputs, outputs: { ...graph.outputs, ...held } };
    const shared = sharesWeights ? this.shared?.feed(whole.inputs, whole.outputs) : undefined;
    const { inputs, outputs } = shared ?? whole;
    const int8 = await this.int8PlanFor({ inputs, outputs });
    const { model, folder } = lower(inputs, outputs, { ...this.options, device: this.device, int8 });
    const locations = Object.fromEntries(Object.keys(held).map((name) => [name, "gpu-buffer" as const]));
    const session = await (await loadRuntime()).InferenceSession.create(model, {
      executionProviders: [this.device],
      ...(this.binds(graph) && { preferredOutputLocation: locations }),
      intraOpNumThreads: this.threads,
      logSeverityLevel: 3,
      // The runtime would keep one plan of memory for every set of sizes that it meets.
      enableMemPattern: false,
      enableCpuMemArena: !releasesMemory,
      extra: {
        session: {
          // Each session has its own threads, which must not spin while another session works.
          force_spinning_stop: "1",
          ...(folder && { model_external_initializers_file_folder_path: folder }),
        },
      },
    });
    return { session, weights: shared?.feeds };
  }
}

function arrayOf({ data, dims }: RuntimeTensor): Floats {
  return { data: data as Float32Array, shape: dims };
}
