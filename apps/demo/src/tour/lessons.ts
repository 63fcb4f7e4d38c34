import type { Fitted } from "../fitting/messages.js";
import { choosePreset, type Point, PRESETS, RANGES, type Scene } from "../scene/scene.js";

export interface Action {
  readonly label: string;
  changes(scene: Scene, points: readonly Point[], fitted: Fitted | undefined): Partial<Scene>;
}

export interface Lesson {
  readonly title: string;
  readonly before: string;
  /** In TeX, a line each. */
  readonly formulas: readonly string[];
  readonly after: string;
  /** How its playground differs from the first scene. */
  readonly scene: Partial<Scene>;
  readonly actions: readonly Action[];
  readonly figure?: "gram" | "lift" | "loss" | "learning";
}

const tex = String.raw;
const sets = (label: string, changes: Partial<Scene>): Action => ({ label, changes: () => changes });
const SEPARABLE: Partial<Scene> = { preset: "separable", size: 40, noise: 0.05, kernel: "linear" };

export const LESSONS: readonly Lesson[] = [
  {
    title: "Many lines separate the classes",
    before:
      "A line classifies a point by the side it falls on. A perceptron finds one by moving the line toward each point that it gets wrong, with y = ±1 for the class:",
    formulas: [tex`f(x) = w \cdot x + b`, tex`w \leftarrow w + y_i x_i \quad \text{if } y_i f(x_i) \le 0`],
    after:
      "It stops at the first line that works, however near it passes to a point. The faint lines are other perceptrons that saw the same points in another order. All are perfect on these points. Which would you trust with a new point?",
    scene: { ...SEPARABLE, estimator: "Perceptron" },
    actions: [{ label: "New points", changes: ({ seed }) => ({ seed: seed + 2, drawn: null }) }],
  },
  {
    title: "The widest margin",
    before:
      "A support vector machine picks the line with the most room on both sides. Every point must lie on or beyond its dashed line, where f = ±1. The band between them is 2/‖w‖ wide, so the shortest w gives the widest band:",
    formulas: [tex`\min_{w,\,b}\ \tfrac12 \lVert w \rVert^2`, tex`\text{with } y_i\,(w \cdot x_i + b) \ge 1`],
    after:
      "Only one line has the widest band. Drag a point into the band and watch it narrow. Drag it in among the other class, and the solver shows you why no line can separate them.",
    scene: { ...SEPARABLE, hard: true },
    actions: [],
  },
  {
    title: "Support vectors",
    before:
      "The band depends only on the few ringed points, the support vectors. Each has a multiplier α above 0, and every other point has α = 0:",
    formulas: [tex`w = \sum_i \alpha_i y_i x_i`, tex`\alpha_i \,\big(y_i f(x_i) - 1\big) = 0`],
    after: "So the other points have no effect on the model. Delete them, and nothing moves.",
    scene: { ...SEPARABLE, size: 80, hard: true },
    actions: [
      {
        label: "Delete the rest",
        changes: (_, points, fitted) => ({ drawn: points.filter((_, row) => fitted?.rows[row].state !== "inactive") }),
      },
      sets("Bring them back", { drawn: null }),
    ],
  },
  {
    title: "One outlier, slack and C",
    before:
      "One outlier can make a hard margin very narrow. So let each point miss its margin by a slack ξ, at a penalty of C for each unit:",
    formulas: [
      tex`\min\ \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i`,
      tex`\text{with } y_i f(x_i) \ge 1 - \xi_i,\ \ \xi_i \ge 0`,
    ],
    after:
      "With a high C the line tilts to get the outlier right. With a low C it accepts the slack, drawn as a segment, and keeps a wide band. Now α is at most C. Points with α = C are called bounded, and have dotted rings.",
    scene: { ...SEPARABLE, preset: "outlier", noise: 0.02, C: 1000 },
    actions: [1000, 1, 0.1].map((C) => sets(`C = ${C}`, { C, hard: false })),
  },
  {
    title: "The dual needs only dot products",
    before: "Solve for the multipliers α in place of w, and the same problem reads:",
    formulas: [
      tex`\max_\alpha \sum_i \alpha_i - \tfrac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j\, x_i \cdot x_j`,
      tex`\text{with } 0 \le \alpha_i \le C,\ \ \sum_i \alpha_i y_i = 0`,
    ],
    after:
      "The points appear only in dot products, so this table of them, the Gram matrix, is all that the solver sees. Drag a point, and one row and one column change. SMO raises the dual objective by changing two α at a time, until it equals the primal objective.",
    scene: { ...SEPARABLE, preset: "overlap", size: 20, C: 3, solver: "smo" },
    actions: [{ label: "Take an SMO step", changes: ({ step }) => ({ step: step + 1 }) }],
    figure: "gram",
  },
  {
    title: "The kernel trick",
    before:
      "No line separates a ring from its centre. But lift each point to the height of its squared radius, and a plane separates them. A kernel gives the dot product of lifted points without lifting any:",
    formulas: [tex`\varphi(x) = (x_1,\ x_2,\ x_1^2 + x_2^2)`, tex`K(x, z) = \varphi(x) \cdot \varphi(z)`],
    after:
      "The playground uses the polynomial kernel of degree 2, whose features include these. Seen from above, its plane is a closed curve.",
    scene: { preset: "circles", size: 100, noise: 0.05, kernel: "poly", degree: 2, gamma: 1, C: 30 },
    actions: [
      sets("Linear", { kernel: "linear" }),
      sets("Polynomial", { kernel: "poly" }),
      sets("RBF", { kernel: "rbf" }),
    ],
    figure: "lift",
  },
  {
    title: "Hinge loss and gradient descent",
    before:
      "We would like to count mistakes, but that 0-1 loss is flat, and gives no hint of which way to move. The hinge lies above it and has a slope. It is also exactly the slack, so the SVM is:",
    formulas: [tex`\min\ \tfrac12 \lVert w \rVert^2 + C \sum_i \max\big(0,\ 1 - y_i f(x_i)\big)`],
    after:
      "There are no constraints left, so plain gradient descent can solve it. Press Play under “Watch the solver”, and see its line approach the grey one, which the quadratic program found.",
    scene: { preset: "overlap", size: 60, noise: 0.1, estimator: "SGDClassifier", C: 100, step: 1 },
    actions: [
      sets("Epoch 1", { step: 1 }),
      sets("Epoch 10", { step: 10 }),
      sets("Last epoch", { step: RANGES.step[1] }),
    ],
    figure: "loss",
  },
  {
    title: "Learning the kernel",
    before:
      "The plot shows an RBF boundary on two columns. A real table has more, and many say nothing about the class. Give each point some columns of random numbers. They count in the distance as much as the real ones do, unless each column has a weight v:",
    formulas: [tex`K(x, z) = \exp\big(-\gamma \sum_j v_j^2\,(x_j - z_j)^2\big)`],
    after:
      "With equal weights, chance decides which points are near, and the boundary dissolves. The library learns the weights: it fits, sees how far the decisions move when a column takes another row's value, makes that the column's weight, and fits again. With those weights, the same RBF machine finds the boundary again. Tune does this for a table in “Your data”.",
    scene: { preset: "circles", size: 160, noise: 0.08 },
    actions: (["circles", "xor", "moons"] as const).map((preset) => ({
      label: PRESETS[preset],
      changes: (scene) => choosePreset(scene, preset),
    })),
    figure: "learning",
  },
];
