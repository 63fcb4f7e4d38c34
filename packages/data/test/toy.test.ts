import { expect, test } from "vitest";
import { type ToyName, toyData } from "../src/index.js";

const CLASSED: ToyName[] = ["separable", "outlier", "overlap", "xor", "moons", "circles", "spirals", "three-classes"];

test.each(CLASSED)("%s is seeded, balanced and bounded", (name) => {
  const { X, y } = toyData(name, { size: 60, noise: 1, seed: 3 });
  expect(toyData(name, { size: 60, noise: 1, seed: 3 })).toEqual({ X, y });
  expect(toyData(name, { size: 60, noise: 1, seed: 4 }).X).not.toEqual(X);
  expect(X.flat()).toHaveLength(120);
  expect(Math.max(...X.flat().map(Math.abs))).toBeLessThanOrEqual(1.15);
  expect(y.filter((label) => label === 0)).toHaveLength(name === "three-classes" ? 20 : 30);
});

test.each<[ToyName, (a: number, b: number) => boolean]>([
  ["separable", (a, b) => a + b > 0],
  ["xor", (a, b) => a * b < 0],
  ["circles", (a, b) => Math.hypot(a, b) < 0.6],
])("%s has its shape", (name, isSecond) => {
  const { X, y } = toyData(name, { noise: 0 });
  expect(X.map(([a, b]) => Number(isSecond(a, b)))).toEqual(y);
});

test("the curve's noise has the deviation asked for", () => {
  const { X, y } = toyData("curve", { size: 2000, noise: 0.1 });
  const squares = X.map(([x], row) => (y[row] - 0.5 * Math.sin(4 * x) - 0.25 * x) ** 2);
  expect(Math.sqrt(squares.reduce((sum, square) => sum + square) / 2000)).toBeCloseTo(0.1, 2);
});

test("refuses an unknown set and bad options", () => {
  expect(() => toyData("moon" as ToyName)).toThrow(/"moon".*moons/);
  expect(() => toyData("xor", { size: 0 })).toThrow(/size/);
  expect(() => toyData("xor", { noise: 2 })).toThrow(/noise/);
});
