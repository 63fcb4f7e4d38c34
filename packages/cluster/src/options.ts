import { SvmError } from "@svm/linalg";
import { checkOptions, isRecord, numberRule, type Rule, type Rules } from "@svm/linalg/internal";
import { type Address, parseAddress } from "./address.js";

/** What a search and a worker are both told about Redis. */
export interface LinkOptions {
  /** `redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE]`, or `rediss://…` for TLS. */
  readonly url: string;
  /** How long to wait for Redis at the start, and in a search for a first sign of a worker. 5 unless given. */
  readonly connectSeconds?: number;
  /** How long Redis, or in a search every worker, may be away after that. 60 unless given. */
  readonly patienceSeconds?: number;
}

/** The two time limits, with their defaults filled in. */
export type Patience = Required<Omit<LinkOptions, "url">>;

/** The upper limit keeps a time within what a timer can hold. */
export const DURATION: Rule = numberRule(
  "a number of seconds from 0.5 to 2000000",
  (seconds) => seconds >= 0.5 && seconds <= 2e6,
);

const TEXT: Rule = { expected: "a string", accepts: (value) => typeof value === "string" };

/** Like `checkOptions`, except that no refusal quotes what may be a URL. */
export function checkLinkOptions<Options extends LinkOptions>(
  owner: string,
  given: Options,
  rules: Rules<Omit<Options, keyof LinkOptions>>,
): Options & Patience & { readonly address: Address } {
  if (!isRecord(given)) throw new SvmError("INVALID_OPTION", `${owner} takes its options as an object: { url }.`);
  const { url, ...others } = given;
  // No other option is a string, so one that is may be the URL in the wrong place.
  const unquoted = Object.entries(others).map(([name, value]) => [name, typeof value === "string" ? "…" : value]);
  const all = { url: TEXT, connectSeconds: DURATION, patienceSeconds: DURATION, ...rules };
  const checked = checkOptions<object>(owner, Object.fromEntries(unquoted), all) as Options;
  return { connectSeconds: 5, patienceSeconds: 60, ...checked, address: parseAddress(url) };
}
