import { forEachRow } from "@svm/linalg";
import { KERNELS, type LibsvmFile } from "./file.js";
import { formatGeneral } from "./general-format.js";

const exact = (value: number): string => formatGeneral(value, 17);

/** LIBSVM rounds a feature to 8 digits. One that needs more gets them here, so that the model stays the same. */
function feature(value: number): string {
  const short = formatGeneral(value, 8);
  return Number(short) === value ? short : String(value);
}

/** The lines, their order and their spaces are those of `svm-train`. */
export function printFile(file: LibsvmFile): string {
  const { labels, vectors, coefficients } = file;
  const { name, parameters } = KERNELS[file.kernel.type as keyof typeof KERNELS];
  const kernel = file.kernel as unknown as Record<string, number>;
  const isClassifier = labels.length > 0;
  const header: [string, readonly number[] | undefined][] = [
    ...parameters.map((parameter): [string, number[]] => [parameter, [kernel[parameter]]]),
    ["nr_class", [isClassifier ? labels.length : 2]],
    ["total_sv", [vectors.rows]],
    ["rho", file.rho],
    ["label", isClassifier ? labels : undefined],
    ["probA", file.probA],
    ["probB", file.probB],
    ["prob_density_marks", file.densityMarks],
    ["nr_sv", isClassifier ? file.classSizes : undefined],
  ];
  const lines = [
    `svm_type ${file.svmType}`,
    `kernel_type ${name}`,
    ...header.flatMap(([key, values]) => (values ? [[key, ...values.map(exact)].join(" ")] : [])),
    "SV",
  ];
  forEachRow(vectors, (row, indices, values) => {
    const pairs = Array.from(values, (value, k) => `${indices[k]}:${feature(value)}`);
    lines.push([...Array.from(coefficients[row], exact), ...pairs, ""].join(" "));
  });
  return `${lines.join("\n")}\n`;
}
