import { oneOf, type Rule } from "@svm/linalg";

/** The option of every classifier that can have probabilities. */
export interface CalibrationOption {
  /**
   * With "weighted" (the default), probabilities are for classes as common as `classWeight` makes them. With "observed",
   * they are for the classes' real shares. Giving it turns `probability` on.
   */
  readonly calibration?: "weighted" | "observed";
}

export const CALIBRATION: Rule = oneOf("weighted", "observed");
