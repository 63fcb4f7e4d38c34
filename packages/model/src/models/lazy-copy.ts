import { type Matrix, range } from "@svm/linalg";

/**
 * A copy of a matrix that never changes, made in constant time: the arrays are copied when one of them is first read.
 * Until then `row` and `selectRows`, which give copies themselves, read the original.
 */
export function lazyCopy(original: Matrix): Matrix {
  let current = original;
  const copied = (): Matrix => {
    if (current === original) current = original.selectRows(range(original.rows));
    return current;
  };
  const fields = Object.entries(original).map(([name, value]) => [
    name,
    { enumerable: true, ...(typeof value === "number" ? { value } : { get: () => copied()[name as keyof Matrix] }) },
  ]);
  return Object.create(Object.getPrototypeOf(original), {
    ...Object.fromEntries(fields),
    row: { value: (index: number) => current.row(index) },
    selectRows: { value: (rows: ArrayLike<number>) => current.selectRows(rows) },
  });
}
