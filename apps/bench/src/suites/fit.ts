import { writeFileSync } from "node:fs";
import { fitChart } from "../chart.js";
import { checkReply, type Measured, race, type Session } from "../session.js";
import { geometricMean } from "../statistics.js";
import { figure, printTable, times } from "../table.js";
import type { Program } from "../trial.js";
import { computeReference, prepare } from "../workloads.js";

type Results = Map<string, Map<Program, Measured>>;

/** The first fit and prediction of each workload, against every peer. */
export async function fitSuite(session: Session, chart: string | undefined): Promise<void> {
  const programs: Program[] = [...session.backends, ...session.peers];
  const results: Results = new Map();
  for (const workload of session.workloads) {
    const problem = prepare(workload, session.scratch);
    const reference = workload.reference ?? computeReference(workload);
    const measured = await race(session, programs, problem, (program, reply) => {
      console.error(
        `${workload.name}, ${program}: ${figure(reply.fit)} s to fit, ${figure(reply.predict)} s to predict`,
      );
      checkReply(session, `${workload.name} by ${program}`, reply, reference, problem);
    });
    results.set(workload.name, measured);
  }
  for (const group of new Set(session.workloads.map(({ group }) => group))) {
    const own = new Map([...results].filter((_, k) => session.workloads[k].group === group));
    printTimes(`Seconds to fit: ${group} (- is over ${session.limit} s, or too wide)`, "fit", session, own);
    printTimes(`Seconds to predict the test rows: ${group}`, "predict", session, own);
  }
  const memory = [...results].map(([name, measured]) => [
    name,
    ...programs
      .map((program) => measured.get(program))
      .map((one) => (one ? `${one.peakMb.toFixed(0)} (${one.form})` : "-")),
  ]);
  printTable("Peak MB of the process, and the input's form in the fastest fit", ["", ...programs], memory);
  if (chart) writeFileSync(chart, fitChart(results));
}

/** Each back end's ratio is to the fastest peer. */
function printTimes(title: string, what: "fit" | "predict", { backends, peers }: Session, results: Results): void {
  const programs = [...backends, ...peers];
  const seconds = [...results.values()].map((measured) =>
    programs.map((program) => measured.get(program)?.[what] ?? NaN),
  );
  const ratios = seconds.map((row) =>
    backends.map((_, k) => Math.min(...row.slice(backends.length).filter(Number.isFinite)) / row[k]),
  );
  const rows = [...results.keys()].map((name, k) => [name, ...seconds[k].map(figure), ...ratios[k].map(times)]);
  const means = backends.map((_, column) => times(geometricMean(ratios.map((row) => row[column]))));
  printTable(
    title,
    ["", ...programs, ...backends.map((backend) => `${backend}'s ratio`)],
    [...rows, ["geometric mean", ...programs.map(() => ""), ...means]],
  );
}
