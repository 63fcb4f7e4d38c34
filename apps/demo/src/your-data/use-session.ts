import type { TrainingProgress } from "@svm/core";
import { proxy } from "comlink";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../format.js";
import { type Connection, connect } from "./connect.js";
import type { FileSummary, TrainingResult } from "./messages.js";
import { type Sample, sampleFile } from "./samples.js";
import { DEFAULT_FILE_SETTINGS, type FileSettings, type ModelSettings } from "./settings.js";

interface Opened extends Connection {
  readonly file: File;
  readonly settings: FileSettings;
  readonly sample?: Sample;
}

/** A result stays through a later fit that fails or is cancelled. It goes when the file is read again. */
interface State {
  readonly summary?: FileSummary;
  readonly progress?: TrainingProgress;
  readonly result?: TrainingResult;
  readonly status?: string;
  readonly failure?: string;
  /** Whether the worker has failed, and with it all that was read and trained. */
  readonly isBroken?: boolean;
}

export interface FileSession extends State {
  readonly opened?: Opened;
  open(file: File): void;
  /** Opens it and trains at once. */
  trySample(sample: Sample, settings: ModelSettings): void;
  change(changes: Partial<FileSettings>): void;
  /** Reads the same file again, in a new worker. */
  retry(): void;
  train(settings: ModelSettings, tunes: boolean): void;
}

export function useSession(): FileSession {
  const [opened, setOpened] = useState<Opened>();
  const [state, setState] = useState<State>({});
  const latest = useRef({});
  /** Starts a piece of work. What it returns sets the state, until newer work starts. */
  const begin = (): ((next: (state: State) => State) => void) => {
    const own = {};
    latest.current = own;
    return (next) => latest.current === own && setState(next);
  };

  const train = ({ session }: Opened, settings: ModelSettings, tunes: boolean): void => {
    const update = begin();
    const show = (progress: TrainingProgress): void => update(({ summary, result }) => ({ summary, result, progress }));
    const end = (changes: State): void => {
      update(({ summary, result }) => ({ summary, result, ...changes }));
    };
    // Progress comes by another channel than the result, and so may arrive after it.
    const onProgress = (progress: TrainingProgress): void =>
      update((now) => (now.progress ? { ...now, progress } : now));
    show({ stage: tunes ? "search" : "holdOut", fraction: 0, seconds: 0 });
    session.train(settings, tunes, proxy(onProgress)).then(
      (result) => end(result ? { result, status: "Trained." } : { status: "Cancelled." }),
      (error) => end({ failure: messageOf(error) }),
    );
  };
  const read = (next: Opened, summary?: FileSummary, onRead?: () => void): void => {
    const update = begin();
    const own = latest.current;
    setOpened(next);
    setState({ summary, status: "Reading…" });
    next.session.read(next.file, next.settings).then(
      (found) => {
        update(() => ({ summary: found }));
        if (latest.current === own) onRead?.();
      },
      (error) => update(() => ({ failure: messageOf(error) })),
    );
  };
  const reconnect = (): Connection => {
    opened?.close();
    return connect((failure) => setState({ failure, isBroken: true }));
  };

  return {
    ...state,
    opened,
    open: (file) => read({ ...reconnect(), file, settings: DEFAULT_FILE_SETTINGS }),
    trySample(sample, modelSettings): void {
      const settings = {
        ...DEFAULT_FILE_SETTINGS,
        targets: sample.columns.slice(-1),
        types: sample.types ?? new Map(),
      };
      const next = { ...reconnect(), file: sampleFile(sample), settings, sample };
      read(next, undefined, () => train(next, modelSettings, false));
    },
    change(changes): void {
      if (!opened) return;
      const { summary } = state;
      const settings = { ...opened.settings, ...changes };
      // The choice is on show before the file has been read by it.
      const table = summary?.table && { ...summary.table, targets: changes.targets ?? summary.table.targets };
      read({ ...opened, settings }, summary && { ...summary, table });
    },
    retry: () => opened && read({ ...opened, ...reconnect() }),
    train: (settings, tunes) => opened && train(opened, settings, tunes),
  };
}
