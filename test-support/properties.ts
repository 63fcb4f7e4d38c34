import fc from "fast-check";

/** Checks a property on the same seeded inputs every time. SVM_SEED picks others. */
export function forAll(arbitraries, runs, check) {
  fc.assert(
    fc.property(fc.record({ seed: fc.nat(), ...arbitraries }), (input) => void check(input)),
    {
      seed: Number(process.env.SVM_SEED ?? 1),
      numRuns: runs,
    },
  );
}

export const between = (min, max) => fc.integer({ min, max });
export const anyOf = fc.constantFrom;
