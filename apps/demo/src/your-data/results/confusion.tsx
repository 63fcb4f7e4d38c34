import type { ClassScores } from "@svm/core";
import type { VNode } from "preact";

/** A larger confusion matrix would be slow to draw and impossible to read. */
const MOST_CLASSES = 50;

export function Confusion({ classes: labels, confusion: counts }: Pick<ClassScores, "classes" | "confusion">): VNode {
  const classes = labels.map(String);
  if (classes.length > MOST_CLASSES)
    return <p class="note">There are {classes.length} classes, too many to show a confusion matrix.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="scroller" aria-label="Confusion matrix" tabIndex={0}>
      <table class="confusion">
        <caption>Confusion matrix: a row for each true class, a column for each prediction</caption>
        <tbody>
          <tr>
            <td />
            {classes.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
          {counts.map((row, actual) => (
            <tr key={classes[actual]}>
              <th scope="row">{classes[actual]}</th>
              {row.map((count, predicted) => (
                <td key={classes[predicted]} style={{ "--heat": count / Math.max(1, ...row) }}>
                  {count}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
