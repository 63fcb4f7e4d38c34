import type { QuantityType } from "@svm/table/internal";

/** A column after encoding and scaling. The user's value is centre + spread × this one. */
export interface Feature {
  readonly name: string;
  /** "vector" is one entry of a vector. "words", "chars" and "hashed" are terms of a text. */
  readonly type: QuantityType | "category" | "vector" | "words" | "chars" | "hashed";
  readonly centre: number;
  readonly spread: number;
  /** Only where the encoding is not linear, as with ranks. It gives the user's value in place of that formula. */
  valueAt?(feature: number): number;
}
