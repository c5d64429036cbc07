// Reads the plain data in a Python pickle. Nothing that a pickle names is ever imported or run: the caller lists
// the names that it knows, and says what each stands for.

/** The pickle is not well formed, or is cut off. */
export class MalformedPickle extends Error {}

/** The pickle asks for something outside the fixed list. */
export class RefusedPickle extends Error {}

export interface PickleVocabulary {
  /** What `module.name` stands for. Only a function here can be called by the pickle. */
  globals: ReadonlyMap<string, unknown>;
  persistent(id: unknown): unknown;
}

/** Lists and tuples become arrays, and dictionaries become maps. `end` is the offset after the pickle. */
export function unpickle(bytes: Buffer, start: number, vocabulary: PickleVocabulary): { value: unknown; end: number } {
  const machine = new Machine(bytes, start, vocabulary);
  for (let code = machine.unsigned(1); code !== STOP; code = machine.unsigned(1)) {
    const step = STEPS[code];
    if (!step) throw new RefusedPickle(`the pickle instruction 0x${code.toString(16)}`);
    step(machine);
  }
  return { value: machine.pop(), end: machine.position };
}

const STOP = 0x2e;

/** By opcode, with the names that Python's pickletools gives them. */
const STEPS: Record<number, (m: Machine) => unknown> = {
  128: (m) => m.take(1), // PROTO
  149: (m) => m.take(8), // FRAME
  40: (m) => m.marks.push(m.stack.length), // MARK

  78: (m) => m.stack.push(null), // NONE
  136: (m) => m.stack.push(true), // NEWTRUE
  137: (m) => m.stack.push(false), // NEWFALSE
  75: (m) => m.stack.push(m.unsigned(1)), // BININT1
  77: (m) => m.stack.push(m.unsigned(2)), // BININT2
  74: (m) => m.stack.push(m.take(4).readInt32LE()), // BININT
  138: (m) => m.stack.push(signedInteger(m.take(m.unsigned(1)))), // LONG1
  71: (m) => m.stack.push(m.take(8).readDoubleBE()), // BINFLOAT
  85: (m) => m.stack.push(m.text(1)), // SHORT_BINSTRING
  84: (m) => m.stack.push(m.text(4)), // BINSTRING
  140: (m) => m.stack.push(m.text(1)), // SHORT_BINUNICODE
  88: (m) => m.stack.push(m.text(4)), // BINUNICODE

  41: (m) => m.stack.push([]), // EMPTY_TUPLE
  133: (m) => m.stack.push(m.popLast(1)), // TUPLE1
  134: (m) => m.stack.push(m.popLast(2)), // TUPLE2
  135: (m) => m.stack.push(m.popLast(3)), // TUPLE3
  116: (m) => m.stack.push(m.popToMark()), // TUPLE
  93: (m) => m.stack.push([]), // EMPTY_LIST
  97: (m) => m.append(m.popLast(1)), // APPEND
  101: (m) => m.append(m.popToMark()), // APPENDS
  125: (m) => m.stack.push(new Map()), // EMPTY_DICT
  115: (m) => m.setItems(m.popLast(2)), // SETITEM
  117: (m) => m.setItems(m.popToMark()), // SETITEMS

  113: (m) => m.remember(m.unsigned(1)), // BINPUT
  114: (m) => m.remember(m.unsigned(4)), // LONG_BINPUT
  148: (m) => m.remember(), // MEMOIZE
  104: (m) => m.recall(m.unsigned(1)), // BINGET
  106: (m) => m.recall(m.unsigned(4)), // LONG_BINGET

  99: (m) => m.pushGlobal([m.line(), m.line()]), // GLOBAL
  147: (m) => m.pushGlobal(m.popLast(2)), // STACK_GLOBAL
  82: (m) => m.call(m.popLast(2)), // REDUCE
  81: (m) => m.stack.push(m.vocabulary.persistent(m.pop())), // BINPERSID
  98: (m) => m.pop(), // BUILD: only a state dictionary's version notes are set this way, and they are not needed.
};

class Machine {
  readonly stack: unknown[] = [];
  readonly marks: number[] = [];
  private readonly memo = new Map<number, unknown>();

  constructor(
    private readonly bytes: Buffer,
    public position: number,
    readonly vocabulary: PickleVocabulary,
  ) {}

  take(length: number): Buffer {
    if (length < 0 || this.position + length > this.bytes.length) throw new MalformedPickle("its index ends early");
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }

  unsigned(width: number): number {
    return this.take(width).readUIntLE(0, width);
  }

  text(lengthWidth: number): string {
    return this.take(this.unsigned(lengthWidth)).toString();
  }

  line(): string {
    const length = this.bytes.indexOf("\n", this.position) - this.position;
    return this.take(length + 1).toString("utf8", 0, length);
  }

  pop(): unknown {
    return this.popLast(1)[0];
  }

  popLast(count: number): unknown[] {
    if (count < 0 || count > this.stack.length) throw new MalformedPickle("its index lacks a value");
    return this.stack.splice(this.stack.length - count);
  }

  popToMark(): unknown[] {
    return this.popLast(this.stack.length - (this.marks.pop() ?? Infinity));
  }

  append(items: unknown[]): void {
    const list = this.stack.at(-1);
    if (!Array.isArray(list)) throw new MalformedPickle("its index appends to something that is not a list");
    for (const item of items) list.push(item);
  }

  setItems(items: unknown[]): void {
    const dictionary = this.stack.at(-1);
    if (!(dictionary instanceof Map)) throw new MalformedPickle("its index sets keys outside a dictionary");
    for (let i = 0; i < items.length; i += 2) dictionary.set(items[i], items[i + 1]);
  }

  remember(key: number = this.memo.size): void {
    this.memo.set(key, this.stack.at(-1));
  }

  recall(key: number): void {
    if (!this.memo.has(key)) throw new MalformedPickle("its index refers to a value that it never set");
    this.stack.push(this.memo.get(key));
  }

  pushGlobal(parts: unknown[]): void {
    if (!parts.every((part) => typeof part === "string")) throw new MalformedPickle("its index has a nameless class");
    const name = parts.join(".");
    if (!this.vocabulary.globals.has(name)) throw new RefusedPickle(name.slice(0, 80));
    this.stack.push(this.vocabulary.globals.get(name));
  }

  call([callee, parameters]: unknown[]): void {
    if (typeof callee !== "function" || !Array.isArray(parameters)) throw new RefusedPickle("a call to a value");
    this.stack.push(callee(parameters));
  }
}

function signedInteger(littleEndian: Buffer): number {
  const unsigned = littleEndian.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
  return Number(BigInt.asIntN(8 * littleEndian.length, unsigned));
}
