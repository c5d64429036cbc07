// How alike the tokens of two texts are, by the cosines of an encoder's vectors.
import type { CanEncode, EncodedTexts } from "../models/capabilities.ts";
import type { ModelPool } from "../models/pool.ts";
import { type Floats, rowsOf, stack } from "../tensor/array.ts";
import type { Program } from "../tensor/engine.ts";
import type { Tensor } from "../tensor/graph.ts";
import { divide, input, matmul, multiply, sqrt, sum } from "../tensor/ops.ts";

/** Shares of a pool's working memory: for all the vectors that are kept, and for those worked out ahead of need. */
const [KEPT, AHEAD] = [0.5, 0.1];

interface Reading {
  windows: EncodedTexts[];
  /** [tokens of all the windows, width] */
  vectors: Floats;
}

/** Keeps the latest texts' vectors, since every system is held to the same references. */
export class TokenSimilarity {
  private readonly cosines: Program<"a" | "b", "cosines">;
  /** The one that was used longest ago comes first. */
  private readonly kept = new Map<string, Reading>();
  private keptBytes = 0;
  private readonly expected = new Set<string>();

  constructor(
    private readonly encoder: CanEncode,
    private readonly layer: number,
    private readonly pool: ModelPool,
    /** Gives a text in as many windows as the encoder needs for it. */
    private readonly tokenize: (text: string) => EncodedTexts[],
  ) {
    const [a, b] = ["rows", "columns"].map((tokens) => input([tokens, encoder.width]));
    const cosines = matmul(unitLength(a), unitLength(b), { transposeB: true });
    this.cosines = pool.engine.program({ inputs: { a, b }, outputs: { cosines } });
  }

  /** Texts that will be compared soon. They are read along with the next that are needed, as a batch is quicker. */
  expect(texts: readonly string[]): void {
    for (const text of texts) if (!this.kept.has(text)) this.expected.add(text);
  }

  /** The texts' windows, and for each text after the first, the cosines [first's tokens, its tokens]. */
  async compare(texts: readonly string[]): Promise<{ texts: EncodedTexts[][]; matrices: Float32Array[] }> {
    const unread = texts.filter((text) => !this.kept.has(text));
    if (unread.length > 0) await this.read(unread);
    const readings = texts.map((text) => this.recall(text));
    this.forgetOldest();
    const matrices: Float32Array[] = [];
    for (const { vectors } of readings.slice(1)) {
      matrices.push((await this.cosines.run({ a: readings[0].vectors, b: vectors })).cosines.data);
    }
    return { texts: readings.map(({ windows }) => windows), matrices };
  }

  private async read(needed: readonly string[]): Promise<void> {
    const batch = new Map<string, EncodedTexts[]>();
    let bytes = 0;
    const take = (text: string): void => {
      const windows = this.tokenize(text);
      this.expected.delete(text);
      batch.set(text, windows);
      for (const { ids } of windows) bytes += 4 * this.encoder.width * ids.length;
    };
    for (const text of needed) take(text);
    for (const text of this.expected) {
      if (bytes > AHEAD * this.pool.memory) break;
      take(text);
    }
    const outputs = await this.encoder.run([...batch.values()].flat(), { layers: [this.layer] });
    for (const [text, windows] of batch) {
      const vectors = stack(outputs.splice(0, windows.length).flatMap(({ states }) => rowsOf(states[0])));
      this.kept.set(text, { windows, vectors });
      this.keptBytes += vectors.data.byteLength;
    }
  }

  private recall(text: string): Reading {
    const reading = this.kept.get(text) as Reading;
    this.kept.delete(text);
    this.kept.set(text, reading);
    return reading;
  }

  private forgetOldest(): void {
    for (const [text, { vectors }] of this.kept) {
      if (this.keptBytes <= KEPT * this.pool.memory) return;
      this.kept.delete(text);
      this.keptBytes -= vectors.data.byteLength;
    }
  }
}

const unitLength = (x: Tensor): Tensor => divide(x, sqrt(sum(multiply(x, x), -1)));
