import { type ToyData, toyData } from "@svm/data";
import { type EstimatorName, type Settings, taskOf } from "./settings.js";

export const PRESETS = {
  separable: "Separable",
  outlier: "One outlier",
  overlap: "Overlap",
  xor: "XOR",
  moons: "Moons",
  circles: "Circles",
  spirals: "Spirals",
  "three-classes": "Three classes",
  curve: "Curve",
  blank: "Blank",
} as const;
export type Preset = keyof typeof PRESETS;

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly label: number;
}

export interface Source {
  readonly preset: Preset;
  readonly size: number;
  readonly noise: number;
  readonly seed: number;
}

/** All that the playground shows, and so all that a link holds. */
export interface Scene extends Source, Settings {
  /** The points once they differ from the preset's. */
  readonly drawn: readonly Point[] | null;
  /** The preset that gave way to an estimator of another task, and comes back with its own. "blank" for none. */
  readonly shelved: Preset;
  /** The solver step on show, or 0 for the finished fit. */
  readonly step: number;
}

/** A link leaves these values out, so a change to one would change what released links show. */
export const FIRST_SCENE: Scene = {
  preset: "moons",
  size: 120,
  noise: 0.12,
  seed: 1,
  drawn: null,
  shelved: "blank",
  step: 0,
  estimator: "SVC",
  kernel: "rbf",
  solver: "auto",
  loss: "hinge",
  C: 3,
  hard: false,
  nu: 0.2,
  epsilon: 0.1,
  gamma: 3,
  degree: 3,
  coef0: 1,
  probability: false,
};

/** The least and greatest of each number, for its slider and for a link. */
export const RANGES = {
  size: [10, 500],
  noise: [0, 0.4],
  seed: [0, 1e9],
  step: [0, 1e7],
  C: [0.01, 1000],
  nu: [0.01, 1],
  epsilon: [0, 0.5],
  gamma: [0.03, 100],
  degree: [1, 8],
  coef0: [-2, 2],
} as const;

export const MAX_POINTS = 1000;
const TEST_SIZE = 300;
export const CLASS_NAMES = ["Circles", "Triangles", "Squares"] as const;

export function presetPoints({ preset, size, noise, seed }: Source): Point[] {
  if (preset === "blank") return [];
  const { X, y } = toyData(preset, { size, noise, seed });
  return X.map(([x, up], row) => (preset === "curve" ? { x, y: y[row], label: 0 } : { x, y: up, label: y[row] }));
}

/** The preset again, from another seed: points that the model has not seen. */
export const testSource = (source: Source): Source => ({ ...source, size: TEST_SIZE, seed: source.seed + 1 });

/** A regression reads a point's height as its target. */
export function rowsOf(points: readonly Point[], settings: Settings): ToyData {
  if (taskOf(settings) === "regression") return { X: points.map(({ x }) => [x]), y: points.map(({ y }) => y) };
  return { X: points.map(({ x, y }) => [x, y]), y: points.map(({ label }) => label) };
}

function suits(preset: Preset, estimator: EstimatorName): boolean {
  return preset === "blank" || (preset === "curve") === (taskOf({ estimator }) === "regression");
}

/** ν-SVC has hardly any margin unless ν is well above the share of points that lie among the other class. */
const NU_OF_MIXED_PRESETS: Partial<Record<Preset, number>> = { overlap: 0.5, moons: 0.3, spirals: 0.3 };

function defaultNu({ preset, estimator }: Scene): number {
  return (estimator === "NuSVC" ? NU_OF_MIXED_PRESETS[preset] : undefined) ?? FIRST_SCENE.nu;
}

/** ν follows the preset and the estimator, unless someone has set it. */
function withSuitedNu(scene: Scene, changes: Partial<Scene>): Partial<Scene> {
  return scene.nu === defaultNu(scene) ? { ...changes, nu: defaultNu({ ...scene, ...changes }) } : changes;
}

export function choosePreset(scene: Scene, preset: Preset): Partial<Scene> {
  const fallback = preset === "curve" ? "SVR" : "SVC";
  const estimator = suits(preset, scene.estimator) ? scene.estimator : fallback;
  const earlier = scene.preset === "curve" ? scene.shelved : scene.preset;
  return withSuitedNu(scene, { preset, estimator, drawn: null, shelved: preset === "curve" ? earlier : "blank" });
}

function presetFor({ preset, shelved, drawn }: Scene, estimator: EstimatorName): Pick<Scene, "preset" | "shelved"> {
  const canReturn = shelved !== "blank" && suits(shelved, estimator);
  if (preset === "blank" && canReturn) return { preset: shelved, shelved: "blank" };
  if (suits(preset, estimator)) return { preset, shelved };
  // Points that someone has drawn stay, but the preset's test points no longer apply.
  if (drawn) return { preset: "blank", shelved: preset };
  if (preset !== "curve") return { preset: "curve", shelved: preset };
  return { preset: canReturn ? shelved : FIRST_SCENE.preset, shelved: "blank" };
}

export function chooseEstimator(scene: Scene, estimator: EstimatorName): Partial<Scene> {
  return withSuitedNu(scene, { estimator, ...presetFor(scene, estimator) });
}
