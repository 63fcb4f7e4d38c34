/** Three significant digits, or all the whole ones. */
export function figure(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return "-";
  return value >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

export function times(ratio: number | undefined): string {
  return ratio === undefined || !Number.isFinite(ratio) ? "-" : `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
}

/** As Markdown, which reads well on a terminal too. */
export function printTable(title: string, header: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = header.map((name, k) => Math.max(name.length, 3, ...rows.map((row) => (row[k] ?? "").length)));
  const line = (cells: readonly string[]): string =>
    `| ${widths.map((width, k) => (k === 0 ? cells[k].padEnd(width) : (cells[k] ?? "").padStart(width))).join(" | ")} |`;
  const rule = widths.map((width, k) => (k === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  console.log(["", title, "", ...[header, rule, ...rows].map(line)].join("\n"));
}
