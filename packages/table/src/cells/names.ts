// How the text of a name or a category is compared.

/** Text that looks the same should be the same category: accents are composed, and no-break spaces are spaces. */
export function plainText(cell: string): string {
  return /[\xa0-\uffff]/.test(cell) ? cell.normalize("NFC").replace(/[\xa0\u202f]/g, " ") : cell;
}

/** A name without its letter case and stray spaces. */
export function nameKey(name: string): string {
  return name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** Also without the characters that separate its words, so that "Unit Price" is unit_price. x1_1 is not x11, and CD4- is not CD4. */
export function looseNameKey(name: string): string {
  return nameKey(name).replace(/(\d[\s_./]+\d)|[\s_./()[\]]|-(?=\p{L})/gu, "$1");
}

/** As skl2onnx names the input for a column: "2nd price ($)" is _2nd_price____. */
function identifierOf(name: string): string {
  return name.replace(/[^\p{L}\p{N}_+]/gu, "_").replace(/^\d/, "_$&");
}

/**
 * Returns a function that maps each wanted name to the given name that stands for it: the same one, else the same in
 * another letter case, else the same words, else the one that it is an identifier for. Each given name matches at most once, and ambiguous names match nothing.
 */
export function nameMatcher(wanted: readonly string[]): (given: readonly string[]) => Map<string, string> {
  const names = new Set(wanted);
  const stages = [nameKey, looseNameKey].map((keyOf) => ({ keyOf, groups: groupBy(names, keyOf) }));
  stages.push({ keyOf: (name) => nameKey(identifierOf(name)), groups: stages[0].groups });
  // A reader that ignores letter case takes T for a repeat of t, and numbers it T_2.
  const stem = (name: string): string => name.replace(/_\d+$/, "");
  const repeats = [...names].filter((name) => stem(name) !== name && stages[0].groups.has(nameKey(stem(name))));
  stages.push({ keyOf: (name) => name, groups: groupBy(repeats, stem) });
  return (given) => {
    const matches = new Map(given.filter((name) => names.has(name)).map((name) => [name, name]));
    const spare = new Set(given.filter((name) => !names.has(name)));
    for (const { keyOf, groups } of stages) {
      if (matches.size === names.size) break;
      for (const [key, found] of groupBy(spare, keyOf)) {
        const open = groups.get(key)?.filter((name) => !matches.has(name));
        if (open?.length !== 1 || found.length !== 1) continue;
        matches.set(open[0], found[0]);
        spare.delete(found[0]);
      }
    }
    return matches;
  };
}

/** In lower case, with "customerId" as "customer id". */
export function spaced(name: string): string {
  return name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
}

function groupBy(names: Iterable<string>, keyOf: (name: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const key = keyOf(name);
    if (!groups.get(key)?.push(name)) groups.set(key, [name]);
  }
  return groups;
}

const NAMED_TIME =
  /(^|[^\p{L}])(date|datetime|time|timestamp|ts|epoch|day|week|month|year|period|datum|fecha)([^\p{L}]+\p{L}?s\)?)?$|^(date|timestamp)[^\p{L}]|[^\p{L}]at$/u;

export function isNamedTime(name: string): boolean {
  return NAMED_TIME.test(spaced(name));
}
