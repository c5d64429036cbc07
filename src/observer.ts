/** Callbacks through which long work reports on itself. */
export interface Observer {
  /** Something may be wrong, but the work goes on. By default it becomes a Node process warning. */
  onWarning?(message: string): void;
  /** Something worth knowing, such as which model was picked. */
  onNote?(message: string): void;
  /** `share` runs from 0 to 1 for each task. */
  onProgress?(task: string, share: number): void;
  /** Stops the work at its next report of progress, by throwing the signal's reason. */
  signal?: AbortSignal;
}

/** Receives the share of one task that is done. */
export type Progress = (share: number) => void;

export type Warn = (message: string) => void;

export function warnerOf(observer: Observer): Warn {
  return (message) => warn(observer, message);
}

export function warn({ onWarning }: Observer, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message, "SumscopeWarning");
}

/** The progress of one task, which is announced at once. */
export function startTask({ onProgress, signal }: Observer, task: string): Progress {
  const progress: Progress = (share) => {
    signal?.throwIfAborted();
    onProgress?.(task, share);
  };
  progress(0);
  return progress;
}

/** The same observer, naming a record in all that it is told. */
export function labelled(observer: Observer, label?: string): Observer {
  const { onNote, onProgress, signal } = observer;
  const prefix = label === undefined ? "" : `${label}: `;
  return {
    signal,
    onNote: onNote && ((message) => onNote(prefix + message)),
    onWarning: (message) => warn(observer, prefix + message),
    onProgress: onProgress && ((task, share) => onProgress(prefix + task, share)),
  };
}

/** Passes on only the first message of each kind. By default each message is a kind of its own. */
export function firstOfEach(tell: Warn | undefined): (message: string, kind?: string) => void {
  const told = new Set<string>();
  return (message, kind = message) => {
    if (!told.has(kind)) tell?.(message);
    told.add(kind);
  };
}
