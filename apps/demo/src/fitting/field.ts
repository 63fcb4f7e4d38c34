// A function sampled on a square grid, row by row from the bottom.

import { contours } from "d3-contour";
import { FIELD_EXTENT, FIELD_SIZE, type Line, type Position } from "./messages.js";

export type Field = number[];

const CELL = (2 * FIELD_EXTENT) / (FIELD_SIZE - 1);
const placeOf = (index: number): number => index * CELL - FIELD_EXTENT;

export const GRID: number[][] = Array.from({ length: FIELD_SIZE ** 2 }, (_, cell) => [
  placeOf(cell % FIELD_SIZE),
  placeOf(Math.floor(cell / FIELD_SIZE)),
]);

export function levelLines(field: Field, level: number): Line[] {
  const { coordinates } = contours().size([FIELD_SIZE, FIELD_SIZE]).contour(field, level);
  // d3 puts sample i at i + ½.
  return coordinates.flat().map((ring) => ring.map(([i, j]): Position => [placeOf(i - 0.5), placeOf(j - 0.5)]));
}

/** The bilinear value and gradient, carried on in a straight line beyond the grid. */
function sample(field: Field, x: number, y: number): [value: number, dx: number, dy: number] {
  const [u, v] = [(x + FIELD_EXTENT) / CELL, (y + FIELD_EXTENT) / CELL];
  const [i, j] = [u, v].map((index) => Math.max(0, Math.min(FIELD_SIZE - 2, Math.floor(index))));
  const at = j * FIELD_SIZE + i;
  const [low, high] = [field[at + 1] - field[at], field[at + FIELD_SIZE + 1] - field[at + FIELD_SIZE]];
  const [below, above] = [field[at] + (u - i) * low, field[at + FIELD_SIZE] + (u - i) * high];
  return [below + (v - j) * (above - below), (low + (v - j) * (high - low)) / CELL, (above - below) / CELL];
}

/** Takes short Newton steps to where the field equals `level`. Gives `undefined` if it meets a lower peak first. */
export function followGradient(field: Field, [x, y]: Position, level: number): Position | undefined {
  for (let step = 0; step < 40; step++) {
    const [value, dx, dy] = sample(field, x, y);
    const slope = Math.hypot(dx, dy);
    if (slope === 0) return undefined;
    const distance = (level - value) / slope;
    if (Math.abs(distance) < 1e-3) return [x, y];
    const stride = Math.max(-0.08, Math.min(0.08, distance)) / slope;
    x += stride * dx;
    y += stride * dy;
  }
  return undefined;
}
