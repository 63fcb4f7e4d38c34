import { COUNT, checkOptions, describe, numberRule, Random, SvmError, WHOLE } from "@svm/linalg";

/** The shapes that `toyData` draws. `curve` is for regression, and the rest have classes. */
export type ToyName =
  "separable" | "outlier" | "overlap" | "xor" | "moons" | "circles" | "spirals" | "three-classes" | "curve";

/** For `toyData`. */
export interface ToyOptions {
  /** The number of rows. 100 unless given. */
  readonly size?: number;
  /** The standard deviation of the noise on each coordinate, or on the curve's y: 0 to 1, and 0.05 unless given. */
  readonly noise?: number;
  readonly seed?: number;
}

/** What `toyData` gives. */
export interface ToyData {
  readonly X: number[][];
  readonly y: number[];
}

type Place = readonly [number, number];
/** Where a row of class `label` lies before noise. */
type Shape = (label: number, random: Random, row: number) => Place;

const LIMIT = 1.15;
const TURN = 2 * Math.PI;

const polar = (radius: number, angle: number): Place => [radius * Math.cos(angle), radius * Math.sin(angle)];

function inDisc([x, y]: Place, radius: number, random: Random): Place {
  const [dx, dy] = polar(radius * Math.sqrt(random.uniform()), TURN * random.uniform());
  return [x + dx, y + dy];
}

const separable: Shape = (label, random) => inDisc(label ? [0.5, 0.4] : [-0.5, -0.4], 0.4, random);

const SHAPES: Record<ToyName, Shape> = {
  separable,
  outlier: (label, random, row) => (row === 0 ? [0.02, 0.3] : separable(label, random, row)),
  overlap: (label, random) => inDisc(label ? [0.3, 0.22] : [-0.3, -0.22], 0.62, random),
  xor(label, random, row) {
    const side = row % 4 < 2 ? 0.52 : -0.52;
    return inDisc([side, label ? -side : side], 0.38, random);
  },
  moons(label, random) {
    const [x, y] = polar(0.66, Math.PI * random.uniform());
    return label ? [0.33 - x, 0.16 - y] : [x - 0.33, y - 0.16];
  },
  circles: (label, random) => (label ? inDisc([0, 0], 0.4, random) : polar(0.85, TURN * random.uniform())),
  spirals(label, random) {
    // The square root spreads the rows evenly along an arm.
    const radius = Math.sqrt(0.015 + 0.985 * random.uniform());
    return polar(radius, 1.4 * TURN * radius + Math.PI * label);
  },
  "three-classes": (label, random) => inDisc(polar(0.58, TURN * (0.25 + label / 3)), 0.42, random),
  curve(_, random) {
    const x = 2.2 * random.uniform() - 1.1;
    return [x, 0.5 * Math.sin(4 * x) + 0.25 * x];
  },
};

/** A small seeded data set to try a model on. Values lie within ±1.15 and have three decimals. */
export function toyData(name: ToyName, options: ToyOptions = {}): ToyData {
  if (!Object.hasOwn(SHAPES, name)) {
    const names = Object.keys(SHAPES).join(", ");
    throw new SvmError("INVALID_OPTION", `toyData has no set ${describe(name)}. Choose one of ${names}.`);
  }
  const rules = {
    size: COUNT,
    noise: numberRule("a number from 0 to 1", (value) => value >= 0 && value <= 1),
    seed: WHOLE,
  };
  const { size = 100, noise = 0.05, seed = 0 } = checkOptions("toyData", options, rules);
  // The noise has its own generator, so changing its size leaves the underlying points the same.
  const places = new Random(seed);
  const shakes = new Random(~seed);
  const blur = (value: number, deviation: number): number => {
    let blurred: number;
    do blurred = value + deviation * shakes.normal();
    while (Math.abs(blurred) > LIMIT);
    // Adding 0 turns −0 into 0.
    return Math.round(1000 * blurred) / 1000 + 0;
  };
  const data: ToyData = { X: [], y: [] };
  for (let row = 0; row < size; row++) {
    const label = row % (name === "three-classes" ? 3 : 2);
    const [across, up] = SHAPES[name](label, places, row);
    data.X.push(name === "curve" ? [blur(across, 0)] : [blur(across, noise), blur(up, noise)]);
    data.y.push(name === "curve" ? blur(up, noise) : label);
  }
  return data;
}
