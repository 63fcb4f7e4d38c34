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

/**
 * Returns a function that maps each wanted name to the given name that stands for it: the same one, else the same in
 * another letter case, else the same words. Each given name matches at most once, and ambiguous names match nothing.
 */
export function nameMatcher(wanted: readonly string[]): (given: readonly string[]) => Map<string, string> {
  const names = new Set(wanted);
  const stages = [nameKey, looseNameKey].map((keyOf) => ({ keyOf, groups: groupBy(names, keyOf) }));
  // Older models know the second of the columns t and T as T_2.
  const stem = (name: string): string => name.replace(/_\d+$/, "");
  const numbered = [...names].filter((name) => stem(name) !== name && stages[0].groups.has(nameKey(stem(name))));
  stages.push({ keyOf: (name) => name, groups: groupBy(numbered, stem) });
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

function groupBy(names: Iterable<string>, keyOf: (name: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const key = keyOf(name);
    if (!groups.get(key)?.push(name)) groups.set(key, [name]);
  }
  return groups;
}
