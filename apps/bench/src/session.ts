import { median } from "./statistics.js";
import { type Backend, isBackend, type Program, type Reply, type Runner, type Trial } from "./trial.js";
import type { Prepared, Reference, Workload } from "./workloads.js";

/** What the suites share. */
export interface Session {
  readonly runner: Runner;
  /** The first is the one that is timed where there is room for only one. */
  readonly backends: readonly Backend[];
  readonly peers: readonly Program[];
  readonly workloads: readonly Workload[];
  readonly runs: number;
  /** Seconds, for a peer's fit and prediction together. */
  readonly limit: number;
  readonly scratch: string;
  /** Records a wrong answer, which fails the whole run. */
  fail(message: string): void;
}

export interface Measured extends Pick<Reply, "fit" | "predict" | "peakMb" | "quality"> {
  /** The input's form in the fastest fit. */
  readonly form: string;
}

/** Below this density a dense copy is hopeless, and may not fit in memory. */
const LEAST_DENSITY = 0.01;
/** A peer this slow runs once, since noise cannot change its place. */
const SLOW_SECONDS = 20;

function formsOf(program: Program, { density }: Prepared): string[] {
  if (program === "libsvm-js") return density < LEAST_DENSITY ? [] : ["dense float64"];
  // This library gets the one form that a user would most likely have.
  if (isBackend(program)) return [density < 0.25 ? "csr float64" : "dense float64"];
  const layouts = density < LEAST_DENSITY ? ["csr"] : density < 0.25 ? ["csr", "dense"] : ["dense", "csr"];
  return (program === "oneDAL" ? ["float32", "float64"] : ["float64"]).flatMap((type) =>
    layouts.map((layout) => `${layout} ${type}`),
  );
}

export function checkReply(
  { fail }: Pick<Session, "fail">,
  name: string,
  reply: Reply,
  reference: Reference,
  { estimator }: Prepared,
): void {
  const { objective, quality, converged } = reply;
  if (converged === false) fail(`${name} did not converge`);
  if (converged !== undefined && !(Math.abs(objective / reference.objective - 1) <= 1e-4))
    fail(`${name}: the objective is ${objective}, not ${reference.objective}`);
  if (!(Math.abs(quality - reference.quality) <= (estimator === "SVR" ? 0.01 * reference.quality : 0.003)))
    fail(`${name}: the test score is ${quality}, not ${reference.quality}`);
}

/**
 * The programs take turns, so that a slow spell of the machine falls on all. The first turn tries each form of input,
 * and later ones repeat those that were fastest to fit and to predict. A program that is over the limit is left out.
 */
export async function race(
  { runner, runs, limit }: Session,
  programs: readonly Program[],
  problem: Prepared,
  onReply: (program: Program, reply: Reply) => void,
): Promise<Map<Program, Measured>> {
  const replies = new Map(
    programs.map((program) => [program, new Map<string, Reply[]>(formsOf(program, problem).map((form) => [form, []]))]),
  );
  const medianOf = (list: readonly Reply[], figure: keyof Omit<Measured, "form">): number =>
    median(list.map((reply) => reply[figure]));
  const bestAt = (forms: Map<string, Reply[]>, figure: "fit" | "predict"): [string, Reply[]] =>
    [...forms].reduce((best, entry) => (medianOf(entry[1], figure) < medianOf(best[1], figure) ? entry : best));
  for (let run = 0; run < runs; run++) {
    for (const [program, forms] of replies) {
      let allowed = isBackend(program) ? Infinity : limit;
      for (const [form, list] of forms) {
        if (!isBackend(program) && list[0]?.fit > SLOW_SECONDS) continue;
        const trial: Trial = { ...problem, program, task: "first", form };
        const reply = await runner.run(trial, run === 0 ? allowed : Infinity);
        if (!reply) forms.delete(form);
        else {
          list.push(reply);
          onReply(program, reply);
          allowed = Math.min(allowed, 2 + 1.5 * (reply.fit + reply.predict));
        }
      }
      if (forms.size > 0) replies.set(program, new Map([bestAt(forms, "fit"), bestAt(forms, "predict")]));
    }
  }
  const finished = [...replies].filter(([, forms]) => forms.size > 0);
  return new Map(
    finished.map(([program, forms]) => {
      const [form, list] = bestAt(forms, "fit");
      const [fit, peakMb, quality] = (["fit", "peakMb", "quality"] as const).map((figure) => medianOf(list, figure));
      return [program, { form, fit, peakMb, quality, predict: medianOf(bestAt(forms, "predict")[1], "predict") }];
    }),
  );
}

/** Each trial's replies. The trials take turns. */
export async function repliesOf({ runner, runs }: Session, trials: readonly Trial[]): Promise<Reply[][]> {
  const replies = trials.map((): Reply[] => []);
  for (let run = 0; run < runs; run++)
    for (const [k, trial] of trials.entries()) replies[k].push((await runner.run(trial)) as Reply);
  return replies;
}

/** The median of one figure for each trial. */
export async function mediansOf(
  session: Session,
  trials: readonly Trial[],
  figure: (reply: Reply) => number,
): Promise<number[]> {
  return (await repliesOf(session, trials)).map((replies) => median(replies.map(figure)));
}

export function trialOf(problem: Prepared, program: Program, task: Trial["task"], more: Partial<Trial> = {}): Trial {
  return {
    ...problem,
    program,
    task,
    form: isBackend(program) ? formsOf(program, problem)[0] : "dense float64",
    ...more,
  };
}
