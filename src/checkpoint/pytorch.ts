// pytorch_model.bin, as torch.save writes it: a zip archive since PyTorch 1.6, and a stream of pickles before.
import { realpathSync, statSync } from "node:fs";
import yauzl from "yauzl";
import { z } from "zod";
import { messageOf, SumscopeError } from "../errors.ts";
import { sizeOf } from "../tensor/array.ts";
import { MalformedPickle, type PickleVocabulary, RefusedPickle, unpickle } from "./pickle.ts";
import { damaged, extentOf, FLOAT_WIDTHS, isFloatType, readBytes, type Skip, type TensorIndex } from "./weight-file.ts";

/** An index takes about 200 bytes a tensor, so this is far beyond any model's. */
const LONGEST_INDEX = 16 << 20;
const LEGACY_MAGIC = Buffer.from("8a0a6cfc9c46f9206aa85019", "hex");

const STORAGE_TYPES = {
  Double: "F64",
  Float: "F32",
  Half: "F16",
  BFloat16: "BF16",
  Long: "I64",
  Int: "I32",
  Byte: "U8",
  Bool: "BOOL",
} as const;
const WIDTHS = { ...FLOAT_WIDTHS, I64: 8, I32: 4, U8: 1, BOOL: 1 };

const count = z.int().nonnegative();
const sizes = z.array(count).max(16);
const Storage = z.object({ type: z.enum(STORAGE_TYPES), key: z.string() });
const StorageId = z.tuple([z.literal("storage"), Storage.shape.type, z.string(), z.string(), count], z.null());
/** A tensor, as the arguments that would rebuild it: its storage, its start there, its shape and its strides. */
const View = z.tuple([Storage, count, sizes, sizes]);

/** Where each storage's bytes lie, by key. */
type Places = Map<string, { offset: number; length: number }>;

export async function indexPytorch(path: string, skip?: Skip): Promise<TensorIndex> {
  try {
    const { state, places } = await (readBytes(path, 0, 2).toString() === "PK" ? readZip : readLegacy)(path);
    return indexState(state, places, realpathSync(path), skip);
  } catch (error) {
    if (error instanceof MalformedPickle) throw damaged(path, error.message);
    if (error instanceof z.ZodError) throw damaged(path, "it describes a tensor wrongly");
    if (!(error instanceof RefusedPickle)) throw error;
    throw new SumscopeError(
      `Refusing ${path}: its pickle asks for ${error.message}, and only plain tensors are read. ` +
        "If you trust the model, save it again as safetensors.",
    );
  }
}

/** The fixed list of what a checkpoint's pickle may name. Each storage's element width is noted in `widths`. */
function stateVocabulary(widths = new Map<string, number>()): PickleVocabulary {
  return {
    globals: new Map<string, unknown>([
      ["collections.OrderedDict", () => new Map()],
      ["torch._utils._rebuild_tensor_v2", (parameters: unknown[]) => View.parse(parameters.slice(0, 4))],
      ["torch._utils._rebuild_parameter", ([tensor]: unknown[]) => tensor],
      ...Object.entries(STORAGE_TYPES).map(([name, type]) => [`torch.${name}Storage`, type] as const),
    ]),
    persistent(id): z.infer<typeof Storage> {
      const [, type, key] = StorageId.parse(id);
      widths.set(key, WIDTHS[type]);
      return { type, key };
    },
  };
}

async function readZip(path: string): Promise<{ state: unknown; places: Places }> {
  const files = await storedFiles(path).catch((error: unknown) => {
    throw damaged(path, `its zip archive cannot be read (${messageOf(error).split(".")[0]})`);
  });
  const [index, byteOrder] = ["data.pkl", "byteorder"].map((name) => {
    const place = files.get(name);
    return place && readBytes(path, place.offset, Math.min(place.length, LONGEST_INDEX));
  });
  if (!index) throw damaged(path, "it has no data.pkl");
  if (byteOrder?.toString() === "big") throw new SumscopeError(`${path} is big-endian. Save it again as safetensors.`);
  const places: Places = new Map([...files].map(([name, place]) => [name.replace(/^data\//, ""), place]));
  return { state: unpickle(index, 0, stateVocabulary()).value, places };
}

/** The archive's files, named without its top folder. */
async function storedFiles(path: string): Promise<Places> {
  const size = statSync(path).size;
  const zip = await yauzl.fromRandomAccessReaderPromise(boundedReader(path, size), size, { autoClose: false });
  try {
    const files: Places = new Map();
    for await (const entry of zip.eachEntry()) {
      if (entry.compressionMethod !== 0) throw new Error("it is compressed, which PyTorch's files are not");
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      files.set(entry.fileName.replace(/^[^/]*\//, ""), { offset: fileDataStart, length: entry.uncompressedSize });
    }
    return files;
  } finally {
    zip.close();
  }
}

/** yauzl's own reader throws where no caller can catch it if a damaged archive points far outside the file. */
function boundedReader(path: string, size: number): yauzl.RandomAccessReader {
  const read: yauzl.RandomAccessReader["read"] = (buffer, offset, length, position, done) => {
    if (position + length > size) return setImmediate(done, new Error("it points past its own end"));
    readBytes(path, position, length).copy(buffer, offset);
    return setImmediate(done, null);
  };
  return Object.assign(new (class extends yauzl.RandomAccessReader {})(), { read });
}

/** Five pickles (magic number, version, system, state, storage keys), then each storage after its length. */
function readLegacy(path: string): { state: unknown; places: Places } {
  const head = readBytes(path, 0, LONGEST_INDEX);
  if (head[0] !== 0x80) throw damaged(path, "it is not a PyTorch file");
  const widths = new Map<string, number>();
  const vocabulary = stateVocabulary(widths);
  let position = 0;
  const next = (): unknown => {
    const { value, end } = unpickle(head, position, vocabulary);
    position = end;
    return value;
  };
  next();
  if (!head.subarray(0, position).includes(LEGACY_MAGIC)) throw damaged(path, "it is not a PyTorch file");
  const [, , state, keys] = [next(), next(), next(), next()];

  const places: Places = new Map();
  for (const key of z.array(z.string()).parse(keys)) {
    const prefix = readBytes(path, position, 8);
    if (prefix.length < 8) throw damaged(path, "it ends before its last tensor");
    const length = Number(prefix.readBigUInt64LE()) * (widths.get(key) ?? 0);
    places.set(key, { offset: position + 8, length });
    position += 8 + length;
  }
  if (position > statSync(path).size) throw damaged(path, "it ends within its last tensor");
  return { state, places };
}

function indexState(state: unknown, places: Places, file: string, skip?: Skip): TensorIndex {
  if (!(state instanceof Map)) throw new MalformedPickle("it does not hold a dictionary of tensors");
  const [index, seen]: TensorIndex[] = [new Map(), new Map()];
  const fileSize = statSync(file).size;
  for (const [name, value] of state) {
    const view = View.safeParse(value).data;
    if (typeof name !== "string" || !view || !isFloatType(view[0].type)) {
      skip?.(String(name));
      continue;
    }
    const [storage, start, shape, strides] = view;
    const place = places.get(storage.key);
    if (!place) throw new MalformedPickle(`the data of ${name} is missing`);

    const width = WIDTHS[storage.type];
    const entry = { file, type: view[0].type, shape, strides, offset: place.offset + width * start };
    const fits = entry.offset + extentOf(entry) <= Math.min(fileSize, place.offset + place.length);
    if (!fits || width * sizeOf(shape) > place.length) throw new MalformedPickle(`it ends before the end of ${name}`);
    const identity = JSON.stringify(entry);
    seen.set(identity, seen.get(identity) ?? entry);
    index.set(name, seen.get(identity) ?? entry);
  }
  return index;
}
