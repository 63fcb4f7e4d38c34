// Made-up files to try the page with. Each is generated from a seed, so the same click gives the same file.

import { Random } from "@svm/linalg";
import type { FileSettings, ModelSettings } from "./settings.js";

export interface Sample {
  readonly title: string;
  readonly name: string;
  readonly rows: number;
  /** The first column is an id, and the last is the target. */
  readonly columns: readonly string[];
  readonly types?: FileSettings["types"];
  readonly settings?: Partial<ModelSettings>;
  row(random: Random): (string | number)[];
}

const pick = <Value>(random: Random, values: readonly Value[]): Value => values[random.integer(values.length)];

function machine(random: Random): (string | number)[] {
  const [torque, wear, temperature] = [40 + 10 * random.normal(), random.integer(240), 25 + 3 * random.normal()];
  const risk = Math.max((torque - 40) / 10 + wear / 120 - 1, (temperature - 25) / 3) + 0.35 * random.normal();
  const cells = [pick(random, ["north", "south", "west"]), torque.toFixed(1), wear, temperature.toFixed(1)];
  return [...cells, risk > 1.8 ? "failed" : "ok"];
}

function house(random: Random): (string | number)[] {
  const [district, factor] = pick(random, Object.entries({ centre: 1.6, suburb: 1.15, village: 0.8 }));
  const [area, age] = [Math.round(95 * Math.exp(0.35 * random.normal())), random.integer(90)];
  const rooms = Math.max(1, Math.round(area / 28 + 0.7 * random.normal()));
  const price = 2600 * area * factor * (0.85 + ((age - 55) / 90) ** 2) * Math.exp(0.1 * random.normal());
  return [district, area, rooms, age, 100 * Math.round(price / 100)];
}

const TOPICS = Object.entries({
  billing: {
    subjects: ["my invoice", "the payment", "my refund", "the monthly fee", "the bill", "the price", "my card charge"],
    problems: [
      "is too high",
      "was charged twice",
      "shows the wrong amount",
      "has the wrong tax",
      "was never paid back",
    ],
  },
  delivery: {
    subjects: ["my parcel", "the package", "my order", "the shipment", "the delivery", "the box", "the courier's van"],
    problems: ["is late", "never arrived", "went to the wrong address", "arrived damaged", "is stuck at the depot"],
  },
  account: {
    subjects: ["my password", "the login", "my account", "the reset link", "my profile", "my username", "the app"],
    problems: ["is locked", "has expired", "is not accepted", "will not let me sign in", "keeps logging me out"],
  },
});
const OPENINGS = [
  "Hello,",
  "Hi team,",
  "Good morning,",
  "Sorry to write again, but",
  "I think",
  "It seems that",
  "Since Monday",
];
const VAGUE = { subjects: ["it", "something", "everything"], problems: ["is wrong", "has a problem", "is not right"] };
const CLOSINGS = [
  "Can you help?",
  "Thank you.",
  "Please call me today.",
  "What should I do now?",
  "This is urgent.",
  "",
];

function message(random: Random): string[] {
  const [topic, words] = pick(random, TOPICS);
  const [subject, problem] = (["subjects", "problems"] as const).map((part) =>
    pick(random, (random.uniform() < 0.2 ? VAGUE : words)[part]),
  );
  return [`"${`${pick(random, OPENINGS)} ${subject} ${problem}. ${pick(random, CLOSINGS)}`.trim()}"`, topic];
}

export const SAMPLES: readonly Sample[] = [
  {
    title: "Machine failures",
    name: "machines",
    rows: 2000,
    columns: ["id", "plant", "torque", "tool wear", "temperature", "state"],
    settings: { balanced: true },
    row: machine,
  },
  {
    title: "House prices",
    name: "houses",
    rows: 1000,
    columns: ["id", "district", "area", "rooms", "age", "price"],
    row: house,
  },
  {
    title: "Support messages",
    name: "messages",
    rows: 600,
    columns: ["id", "message", "topic"],
    types: new Map([["message", "text"]]),
    row: message,
  },
];

/** The training file, or later rows that lack the target. */
export function sampleFile({ name, rows, columns, row }: Sample, isNew: boolean = false): File {
  const random = new Random(Number(isNew));
  const [first, count] = isNew ? [rows, 50] : [0, rows];
  const lines = [
    columns,
    ...Array.from({ length: count }, (_, k) => [`${name[0].toUpperCase()}${1001 + first + k}`, ...row(random)]),
  ];
  const text = lines.map((cells) => `${isNew ? cells.slice(0, -1) : cells}\n`).join("");
  return new File([text], `${isNew ? "new-" : ""}${name}.csv`);
}
