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
  const programs: Program[] = ["@svm", ...session.peers];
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
  printTimes(`Seconds to fit (- is over ${session.limit} s, or too wide)`, "fit", programs, results);
  printTimes("Seconds to predict the test rows", "predict", programs, results);
  const memory = [...results].map(([name, measured]) => [
    name,
    ...programs
      .map((program) => measured.get(program))
      .map((one) => (one ? `${one.peakMb.toFixed(0)} (${one.form})` : "-")),
  ]);
  printTable("Peak MB of the process, and the input's form in the fastest fit", ["", ...programs], memory);
  if (chart) writeFileSync(chart, fitChart(results));
}

function printTimes(title: string, what: "fit" | "predict", programs: readonly Program[], results: Results): void {
  const secondsOf = (measured: Map<Program, Measured>): number[] =>
    programs.map((program) => measured.get(program)?.[what] ?? NaN);
  const ratios = [...results.values()]
    .map(secondsOf)
    .map(([own, ...peers]) => [
      Math.min(...peers.filter(Number.isFinite)) / own,
      peers[programs.indexOf("scikit-learn") - 1] / own,
    ]);
  const rows = [...results].map(([name, measured], k) => [
    name,
    ...secondsOf(measured).map(figure),
    ...ratios[k].map(times),
  ]);
  const means = [0, 1].map((column) => times(geometricMean(ratios.map((pair) => pair[column]))));
  printTable(
    title,
    ["", ...programs, "to the fastest peer", "to scikit-learn"],
    [...rows, ["geometric mean", ...programs.map(() => ""), ...means]],
  );
}
