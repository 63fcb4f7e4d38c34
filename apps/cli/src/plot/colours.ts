/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
export const CLASS_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#777777"];

/** From dark blue at 0 to yellow at 1. */
export function colourAt(share: number): string {
  const t = Math.min(Math.max(share, 0), 1);
  return `rgb(${[20 + 233 * t * t, 45 + 180 * t, 120 + 90 * t - 170 * t * t].map(Math.round).join(",")})`;
}
