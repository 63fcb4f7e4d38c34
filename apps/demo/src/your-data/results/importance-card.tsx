import { proxy } from "comlink";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../format.js";
import { connect, type RemoteSession } from "../connect.js";
import type { Importances } from "../messages.js";
import { Bars, Notices } from "../parts.js";
import { metricName } from "../settings.js";

interface State {
  readonly fraction?: number;
  readonly found?: Importances;
  readonly failure?: string;
}

/** With more columns it takes long, and so waits to be asked. */
const QUICK_COLUMNS = 50;
const SHOWN_COLUMNS = 15;

export function ImportanceCard({ session, columnCount }: { session: RemoteSession; columnCount: number }): VNode {
  const [isWanted, setWanted] = useState(columnCount <= QUICK_COLUMNS);
  const [{ fraction = 0, found, failure }, setState] = useState<State>({});
  const title = useRef<HTMLHeadingElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const finish = (state: State): void => {
    // The button goes, and the keyboard's focus would fall to the page.
    if (document.activeElement === button.current) title.current?.focus();
    setState(state);
  };
  useEffect(() => {
    if (!isWanted) return undefined;
    setState({});
    const own = connect((message) => finish({ failure: message }));
    const onProgress = proxy((done: number) => setState((state) => ({ ...state, fraction: done })));
    session
      .heldOut()
      .then((heldOut) => own.session.importances(heldOut, onProgress))
      .then(
        (importances) => finish({ found: importances }),
        (error) => finish({ failure: messageOf(error) }),
      )
      .finally(own.close);
    return own.close;
  }, [isWanted]);
  return (
    <section class="card" aria-labelledby="importance-title">
      <h2 id="importance-title" ref={title} tabIndex={-1}>
        What the model relies on
      </h2>
      {found && (
        <>
          <Bars
            entries={found.columns
              .slice(0, SHOWN_COLUMNS)
              .map(({ column, drop }) => ({ name: `${column}`, value: drop }))}
          />
          <p class="note">
            The {metricName(found.metric)} that is lost when one column is shuffled among the held-out rows.
            {found.columns.length > SHOWN_COLUMNS &&
              ` These are the first ${SHOWN_COLUMNS} of ${found.columns.length}.`}
          </p>
        </>
      )}
      <Notices failure={failure} />
      {!found && !failure && (
        <>
          {isWanted && (
            <label class="column note">
              {`Shuffling each column: ${Math.floor(100 * fraction)}%`}
              <progress value={fraction} />
            </label>
          )}
          <button type="button" ref={button} onClick={() => setWanted(!isWanted)}>
            {isWanted ? "Stop" : `Measure the ${columnCount} columns`}
          </button>
        </>
      )}
    </section>
  );
}
