import { counted } from "@svm/linalg";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../controls/button.js";
import { Choice } from "../../controls/choice.js";
import type { RemoteSession } from "../connect.js";
import type { FilePredictions, PredictedRow } from "../messages.js";
import { Notices, reveal } from "../parts.js";
import { useAnswer } from "../use-answer.js";
import { Contributions } from "./contributions.js";

type Kind = keyof FilePredictions["lists"];

const KINDS: Readonly<Record<Kind, string>> = { all: "All rows", flagged: "Flagged rows", unsure: "Unsure rows" };
const PAGE_ROWS = 8;

interface PredictedRowsProps {
  readonly session: RemoteSession;
  readonly predictions: FilePredictions;
  /** Of the file. */
  readonly name: string;
  readonly isPending: boolean;
  /** A control to stand beside the choice of rows. */
  readonly children: ComponentChildren;
}

/** The predictions, a page at a time. A click on a row explains it. */
export function PredictedRows({ session, predictions, name, isPending, children }: PredictedRowsProps): VNode {
  const { header, lists, highest } = predictions;
  const [view, setView] = useState<{ kind: Kind; first: number }>({ kind: "all", first: 0 });
  const [chosenRow, setChosenRow] = useState<number>();
  // A new model or threshold may shorten a list.
  const { kind, first } = view.first < lists[view.kind].rows.length ? view : { kind: "all" as const, first: 0 };
  const { count, rows } = lists[kind];
  const page = rows.slice(first, first + PAGE_ROWS);
  const chosen = page.find(({ row }) => row === chosenRow);
  const kinds = (Object.keys(KINDS) as Kind[]).filter((each) => lists[each].count > 0);
  const hasFlags = lists.flagged.count > 0;
  const scores = highest ? ` A high score means ${highest}.` : "";
  return (
    <>
      <div class="pair">
        {kinds.length > 1 && (
          <Choice<string>
            label="Show"
            choices={Object.fromEntries(kinds.map((each) => [each, `${KINDS[each]} (${lists[each].count})`]))}
            value={kind}
            onChange={(next) => setView({ kind: next as Kind, first: 0 })}
          />
        )}
        {children}
      </div>
      <p class="note">
        {isPending
          ? "Predicting…"
          : `${name}: ${counted(lists.all.count, "prediction")}.${scores} Choose a row to see why.`}
      </p>
      <div class="scroller">
        <table class="preview predictions" aria-label="Predictions">
          <tbody>
            <tr>
              {[...header, ...(hasFlags ? ["flags"] : [])].map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
            {page.map(({ row, cells: [id, ...cells], flags }) => (
              <tr key={row} onClick={() => setChosenRow(row === chosenRow ? undefined : row)}>
                <td>
                  <button type="button" aria-pressed={row === chosenRow}>
                    {id || `row ${row + 1}`}
                  </button>
                </td>
                {cells.map((cell, k) => (
                  <td key={k}>{cell}</td>
                ))}
                {hasFlags && <td class="flag">{flags.length > 0 && "flagged"}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > PAGE_ROWS && (
        <div class="pager">
          <Button isEnabled={first > 0} onClick={() => setView({ kind, first: first - PAGE_ROWS })}>
            Earlier
          </Button>
          <span class="note">
            {`${first + 1} to ${first + page.length} of ${count > rows.length ? `the first ${rows.length}` : count}`}
          </span>
          <Button
            isEnabled={first + PAGE_ROWS < rows.length}
            onClick={() => setView({ kind, first: first + PAGE_ROWS })}
          >
            Later
          </Button>
        </div>
      )}
      {chosen && <WhyRow key={chosen.row} session={session} chosen={chosen} />}
    </>
  );
}

function WhyRow({ session, chosen }: { session: RemoteSession; chosen: PredictedRow }): VNode {
  const { row, cells, flags } = chosen;
  const { value, failure, isPending } = useAnswer(() => session.explainRow(row), [chosen]);
  return (
    <section class="column why" aria-label="Why this row" aria-live="polite" aria-busy={isPending}>
      <h3>{`Why ${cells[0] || `row ${row + 1}`} gets ${cells[1]}`}</h3>
      <Notices warnings={flags} failure={failure} />
      {isPending && !value && <p class="note">Working it out…</p>}
      {value && (
        <div ref={reveal}>
          <Contributions of="each part of this row" explanation={value} />
        </div>
      )}
    </section>
  );
}
