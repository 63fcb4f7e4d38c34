import { counted } from "@svm/linalg";
import type { VNode } from "preact";
import { percent } from "../../format.js";
import type { SearchSummary } from "../messages.js";
import { Bars } from "../parts.js";
import { metricName } from "../settings.js";

const SHOWN_COLUMNS = 15;

export function SearchCard({ search: { tried, rows, metric, weights } }: { search: SearchSummary }): VNode {
  const compared = `It compared ${counted(tried, "setting")} by ${metricName(metric)}, cross-validated on ${rows} rows.`;
  return (
    <section class="card" aria-labelledby="search-title">
      <h2 id="search-title">What Tune found</h2>
      <p>
        {compared}
        {weights?.length === 0 && " No weights for the columns did clearly better than equal ones."}
      </p>
      {weights && weights.length > 0 && (
        <figure class="column">
          <Bars
            entries={weights.slice(0, SHOWN_COLUMNS).map(({ name, share }) => ({ name, value: share }))}
            format={percent}
          />
          <figcaption class="note">
            Each column's share of the weight in the learned kernel. One near 0 hardly counts in how alike two rows are.
            {weights.length > SHOWN_COLUMNS && ` These are the first ${SHOWN_COLUMNS} of ${weights.length}.`}
          </figcaption>
        </figure>
      )}
    </section>
  );
}
