// A scene as the fragment of a URL, which no server sees. Only what differs from the first scene is written.
// A checksum of the scene comes first, where a cut cannot remove it. A link without one is taken to be whole.

import { chooseEstimator, FIRST_SCENE, MAX_POINTS, type Point, PRESETS, RANGES, type Scene } from "./scene.js";
import { ESTIMATORS, KERNELS, LOSSES, SOLVERS } from "./settings.js";

const VIEWS = ["playground", "tour", "your-data"] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  readonly view: View;
  readonly lesson: number;
  readonly scene: Scene;
}

export interface OpenedLink extends Route {
  /** Without a scene of its own, a link into the tour gets its lesson's. */
  readonly hasScene: boolean;
  /** The fields that were not read, and "check" if the scene does not match its checksum. */
  readonly invalid: readonly string[];
}

const CHOICES = {
  preset: PRESETS,
  shelved: PRESETS,
  estimator: ESTIMATORS,
  kernel: KERNELS,
  solver: SOLVERS,
  loss: LOSSES,
};
const WHOLE_NUMBERS = ["size", "seed", "step", "degree"];

// A point is seven characters: each coordinate's thousandths in base 36, then the class.
const pack = (value: number): string => (Math.round(1000 * value) + 2000).toString(36).padStart(3, "0");
const unpack = (digits: string): number => (Number.parseInt(digits, 36) - 2000) / 1000;

function readPoints(text: string | null): Point[] | null {
  if (text === null || text.length > 7 * MAX_POINTS || !/^([0-2][0-9a-z]{2}[0-2][0-9a-z]{2}[0-2])*$/.test(text))
    return null;
  return (text.match(/.{7}/g) ?? []).map((code) => ({
    x: unpack(code.slice(0, 3)),
    y: unpack(code.slice(3, 6)),
    label: Number(code[6]),
  }));
}

const sceneFieldsOf = (fields: URLSearchParams): [string, string][] =>
  [...fields].filter(([name]) => !["check", "view", "lesson"].includes(name));

/** FNV-1a, in base 36. */
function checksumOf(fields: URLSearchParams): string {
  let hash = 0x811c9dc5;
  for (const character of sceneFieldsOf(fields).join()) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}

export function writeLink({ view, lesson, scene: { drawn, ...values } }: Route): string {
  const fields = new URLSearchParams();
  if (view !== "playground") fields.set("view", view);
  if (view === "tour") fields.set("lesson", String(lesson + 1));
  for (const [name, value] of Object.entries(values))
    if (value !== FIRST_SCENE[name as keyof Scene]) fields.set(name, String(value));
  if (drawn) fields.set("points", drawn.map(({ x, y, label }) => pack(x) + pack(y) + label).join(""));
  return sceneFieldsOf(fields).length > 0 ? `#check=${checksumOf(fields)}&${fields}` : `#${fields}`;
}

/** A link may be cut short or mistyped, so a field that is not valid keeps its default, and is listed in `invalid`. */
export function readLink(fragment: string): OpenedLink {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const found: Record<string, unknown> = { drawn: readPoints(fields.get("points")) };
  for (const [name, choices] of Object.entries(CHOICES))
    if (Object.hasOwn(choices, fields.get(name) ?? "")) found[name] = fields.get(name);
  for (const [name, [least, most]] of Object.entries(RANGES)) {
    const value = Number(fields.get(name) || NaN);
    if (value >= least && value <= most) found[name] = WHOLE_NUMBERS.includes(name) ? Math.round(value) : value;
  }
  for (const name of ["hard", "probability"])
    if (/^(true|false)$/.test(fields.get(name) ?? "")) found[name] = fields.get(name) === "true";
  const scene: Scene = { ...FIRST_SCENE, ...found };
  if (scene.preset === "curve" && !found.estimator) Object.assign(scene, { estimator: "SVR" });
  const view = VIEWS.find((name) => name === fields.get("view"));
  const lesson = /^[1-9]\d*$/.test(fields.get("lesson") ?? "") ? Number(fields.get("lesson")) - 1 : undefined;
  const check = fields.get("check") === checksumOf(fields) || undefined;
  const read = new Map(Object.entries({ ...found, check, view, lesson, points: found.drawn ?? undefined }));
  return {
    view: view ?? "playground",
    lesson: lesson ?? 0,
    hasScene: sceneFieldsOf(fields).some(([name]) => read.get(name) !== undefined),
    invalid: [...fields.keys()].filter((name) => read.get(name) === undefined),
    scene: { ...scene, ...chooseEstimator(scene, scene.estimator) },
  };
}
