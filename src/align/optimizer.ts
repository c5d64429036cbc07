// One update as one program: the loss, its gradients, clipping and Adam (Kingma and Ba 2015).
import type { Random } from "../stats/random.ts";
import { floats, type NDArray, zeros } from "../tensor/array.ts";
import type { Engine, Program } from "../tensor/engine.ts";
import { gradients } from "../tensor/gradients.ts";
import type { Tensor } from "../tensor/graph.ts";
import { add, clip, divide, input, multiply, sqrt, subtract } from "../tensor/ops.ts";
import type { Losses } from "./history.ts";
import { type Learner, total, type Weights } from "./learner.ts";

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];
const LARGEST_NORM = 5;
const PARTS = ["weights", "mean", "square"] as const;

/** The weights, with Adam's running means of their gradients and of the gradients' squares. */
export type OptimizerState = Record<(typeof PARTS)[number], Weights>;

export interface Update {
  /** Counted from 1. */
  step: number;
  learningRate: number;
  /** What the summed loss is divided by. */
  batchSize: number;
}

export class Optimizer {
  private readonly learner: Learner;
  private readonly parameters = new Map<string, Tensor>();
  private readonly lossNames: string[];
  private readonly updating: Program<string, string>;
  private readonly scoring: Program<string, string>;

  constructor(engine: Engine, learner: Learner) {
    this.learner = learner;
    const { inputs, losses } = learner.graph((name, shape) => {
      if (!this.parameters.has(name)) this.parameters.set(name, input(shape));
      return this.parameters.get(name) as Tensor;
    });
    this.lossNames = Object.keys(losses);
    const withWeights = { ...inputs, ...prefixed("weights", Object.fromEntries(this.parameters)) };
    this.scoring = engine.program<string, string>({ inputs: withWeights, outputs: losses, sharesWeights: true });
    const update = adam(Object.values(losses).reduce(add), this.parameters);
    this.updating = engine.program<string, string>({
      inputs: { ...withWeights, ...update.inputs },
      outputs: { ...losses, ...update.outputs },
      sharesWeights: true,
    });
  }

  start(random: Random): OptimizerState {
    const filled = (draw: (name: string, shape: number[]) => number): Weights =>
      this.eachParameter((name, shape) => ({ shape, data: zeros(shape).data.map(() => draw(name, shape)) }));
    const weights = filled((name, shape) => this.learner.initial(name, random, shape));
    return { weights, mean: filled(() => 0), square: filled(() => 0) };
  }

  /** The losses summed over a batch. */
  async score(weights: Weights, feeds: Record<string, NDArray>): Promise<Losses> {
    return this.lossesIn(await this.scoring.run({ ...feeds, ...prefixed("weights", weights) }));
  }

  /** The next state, with the batch's summed losses and the gradient's norm before the update. */
  async update(
    state: OptimizerState,
    feeds: Record<string, NDArray>,
    { step, learningRate, batchSize }: Update,
  ): Promise<{ state: OptimizerState; losses: Losses; norm: number }> {
    // Both corrections for the zero start of the running means go into two scalars.
    const correction = Math.sqrt(1 - BETA2 ** step);
    const results = await this.updating.run({
      ...feeds,
      ...Object.assign({}, ...PARTS.map((part) => prefixed(part, state[part]))),
      batchSize: floats([batchSize], []),
      stepSize: floats([(learningRate * correction) / (1 - BETA1 ** step)], []),
      epsilon: floats([EPSILON * correction], []),
    });
    const [weights, mean, square] = PARTS.map((part) => this.eachParameter((name) => results[`next ${part}/${name}`]));
    return { state: { weights, mean, square }, losses: this.lossesIn(results), norm: results.norm.data[0] };
  }

  private eachParameter(make: (name: string, shape: number[]) => Weights[string]): Weights {
    return Object.fromEntries([...this.parameters].map(([name, { shape }]) => [name, make(name, shape.map(Number))]));
  }

  private lossesIn(results: Weights): Losses {
    return Object.fromEntries(this.lossNames.map((name) => [name, results[name].data[0]]));
  }
}

function adam(loss: Tensor, parameters: Map<string, Tensor>): Record<"inputs" | "outputs", Record<string, Tensor>> {
  const inputs: Record<string, Tensor> = { batchSize: input([]), stepSize: input([]), epsilon: input([]) };
  const summed = gradients(loss, [...parameters.values()]);
  const norm = divide(sqrt(summed.map((each) => total(multiply(each, each))).reduce(add)), inputs.batchSize);
  const divisor = multiply(clip(divide(norm, LARGEST_NORM), 1, Infinity), inputs.batchSize);
  const outputs: Record<string, Tensor> = { norm };

  for (const [i, [name, weights]] of [...parameters].entries()) {
    const gradient = divide(summed[i], divisor);
    const running = (part: string, decay: number, value: Tensor): Tensor => {
      inputs[`${part}/${name}`] = input(weights.shape);
      outputs[`next ${part}/${name}`] = add(multiply(inputs[`${part}/${name}`], decay), multiply(value, 1 - decay));
      return outputs[`next ${part}/${name}`];
    };
    const [mean, square] = [running("mean", BETA1, gradient), running("square", BETA2, multiply(gradient, gradient))];
    const change = divide(multiply(mean, inputs.stepSize), add(sqrt(square), inputs.epsilon));
    outputs[`next weights/${name}`] = subtract(weights, change);
  }
  return { inputs, outputs };
}

export function prefixed<Value>(prefix: string, values: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}/${name}`, value]));
}
