/** Control characters from a user's file could move the cursor or retitle the window. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Errors and warnings, on standard error. */
export function printMessage(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export type Fact = readonly [name: string, value: string];

/** Results for people, on standard output. */
export function printFacts(facts: readonly Fact[]): void {
  const width = Math.max(...facts.map(([name]) => name.length));
  process.stdout.write(
    facts
      .map(([name, value]) => `${(name[0].toUpperCase() + name.slice(1)).padEnd(width)}  ${printable(value)}\n`)
      .join(""),
  );
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** A number to a few significant digits, without trailing zeros. */
export function rounded(value: number, digits: number = 4): string {
  return String(Number(value.toPrecision(digits)));
}
