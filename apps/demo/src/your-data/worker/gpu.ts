import { SvmError, type Warning } from "@svm/core";
import type { Gpu } from "@svm/gpu";

/** A smaller fit is over in about the time that opening a GPU takes. */
const ROWS_WORTH_A_GPU = 20_000;
/** A search makes its many fits on a sample of at most this many rows. */
const SEARCH_ROWS = 10_000;

/** Runs `work` on the browser's GPU if that answers quickly enough for its fits, and again without it if the GPU fails. */
export async function onGpuIfQuicker<Result>(
  { rows, searches }: { rows: number; searches: boolean },
  work: (gpu: Gpu | undefined) => Promise<Result>,
): Promise<[Result, Warning[]]> {
  const opening = rows >= ROWS_WORTH_A_GPU ? import("@svm/gpu").then(({ openGpu }) => openGpu()) : undefined;
  const gpu = await opening?.catch(() => undefined);
  const warnings: Warning[] = [];
  try {
    if (gpu && gpu.fewestRows <= (searches ? SEARCH_ROWS : rows)) return [await work(gpu), warnings];
  } catch (error) {
    if (!(error instanceof SvmError && ["GPU_FAILED", "TOO_LARGE"].includes(error.code))) throw error;
    warnings.push({ code: error.code, message: `${error.finding} So the model was trained without the GPU.` });
  } finally {
    gpu?.close();
  }
  return [await work(undefined), warnings];
}
