/** Three significant digits, with a true minus sign, and a dash for a figure that doesn't exist. */
export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return "∞";
  const isExtreme = value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7);
  return (isExtreme ? value.toExponential(1) : String(Number(value.toPrecision(3)))).replaceAll("-", "−");
}

export const percent = (share: number | undefined): string =>
  share === undefined ? "–" : `${Number((100 * share).toFixed(1))}%`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
