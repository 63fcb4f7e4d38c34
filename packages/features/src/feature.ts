/** A column after encoding and scaling. The user's value is centre + spread × this one. */
export interface Feature {
  readonly name: string;
  /** "vector" is one entry of a vector. "words", "chars" and "hashed" are terms of a text. */
  readonly type: "number" | "date" | "time" | "category" | "vector" | "words" | "chars" | "hashed";
  readonly centre: number;
  readonly spread: number;
}
