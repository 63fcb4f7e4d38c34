// Rows on the device, in float32, split over as many buffers as it takes. A row is a run of vec4f:
//
//     | x₀ x₁ x₂ x₃ | … | xₙ 0 0 0 | ‖x‖², the norm of the unseen columns, a weight, 0 |

import type { RowReader } from "@svm/kernels/internal";
import { remedy, SvmError } from "@svm/linalg";
import { Commands } from "./commands.js";
import type { Connection } from "./connection.js";
import { DO_WITHOUT } from "./errors.js";

export interface Rows {
  /** The vec4f in a row, the last one included. */
  readonly stride: number;
  readonly buffers: readonly GPUBuffer[];
  readonly rowsPerBuffer: number;
  readonly norms: Float32Array;
  release(): void;
}

/** A regression's variables, at 24 bytes a row, must fit one buffer. */
const MOST_ROWS = 5_000_000;
/** A buffer holds at least 64 rows, which are one tile. */
const MOST_COLUMNS = 500_000;
/** Rows are sent in pieces, and the host waits after a few, so that no second copy of them all piles up. */
const [PIECE_BYTES, QUEUED_PIECES] = [2 ** 22, 16];

export async function uploadRows(
  connection: Connection,
  reader: RowReader,
  signal: AbortSignal | undefined,
): Promise<Rows> {
  const { count, width } = reader;
  const stride = Math.ceil(width / 4) + 1;
  const rowBytes = 16 * stride;
  checkSize(connection, reader, rowBytes);
  const rowsPerBuffer = Math.floor(connection.limits.bufferBytes / rowBytes);
  const rowsPerPiece = Math.min(Math.ceil(PIECE_BYTES / rowBytes), count);
  const commands = new Commands(connection, signal);
  const buffers: GPUBuffer[] = [];
  const release = (): void => buffers.forEach(connection.free, connection);
  try {
    for (let first = 0; first < count; first += rowsPerBuffer)
      buffers.push(commands.allocate(Math.min(rowsPerBuffer, count - first) * rowBytes));
    const [piece, norms] = [new Float32Array(4 * stride * rowsPerPiece), new Float32Array(count)];
    for (let first = 0, pieces = 1; first < count; pieces++) {
      const place = first % rowsPerBuffer;
      const size = Math.min(rowsPerPiece, rowsPerBuffer - place, count - first);
      reader.read(first, size, piece.fill(0), 4 * stride);
      for (let k = 0; k < size; k++) norms[first + k] = closeRow(piece, 4 * stride * k, width, 4 * stride - 4);
      commands.write(
        buffers[Math.floor(first / rowsPerBuffer)],
        place * rowBytes,
        piece.subarray(0, 4 * stride * size),
      );
      first += size;
      if (first === count || pieces % QUEUED_PIECES === 0) await commands.finish();
    }
    connection.statistics.rowsWritten += count;
    return { stride, buffers, rowsPerBuffer, norms, release };
  } catch (error) {
    release();
    throw error;
  }
}

function checkSize(connection: Connection, { count, width, isSparse }: RowReader, rowBytes: number): void {
  if (count > MOST_ROWS || width > MOST_COLUMNS) {
    const found = `The GPU takes at most ${MOST_ROWS} rows and ${MOST_COLUMNS} columns in use, got ${count}×${width}.`;
    throw new SvmError("TOO_LARGE", found, [remedy("Use fewer"), DO_WITHOUT]);
  }
  const rows = isSparse ? "The GPU works on dense rows. Made dense, these" : "These";
  connection.checkRoom(count * rowBytes, `${rows} ${count} rows of ${width} columns need`);
}

/** Fills in the row's last vec4f, and returns ‖x‖². */
function closeRow(values: Float32Array, start: number, width: number, last: number): number {
  const unseen = values[start + width];
  let norm = unseen * unseen;
  for (let at = start; at < start + width; at++) norm += values[at] * values[at];
  values[start + width] = 0;
  values[start + last] = norm;
  values[start + last + 1] = unseen;
  return norm;
}

/** Cuts a list of rows into runs that each lie in one buffer, and are at most `longest`. */
export function* runsOf(
  { buffers, rowsPerBuffer }: Rows,
  list: Int32Array,
  longest: number,
): Generator<{ start: number; count: number; buffer: GPUBuffer; firstRow: number }> {
  for (let start = 0, end = 0; start < list.length; start = end) {
    const index = Math.floor(list[start] / rowsPerBuffer);
    const [firstRow, limit] = [index * rowsPerBuffer, Math.min(start + longest, list.length)];
    if (buffers.length === 1) end = limit;
    while (end < limit && list[end] >= firstRow && list[end] < firstRow + rowsPerBuffer) end++;
    yield { start, count: end - start, buffer: buffers[index], firstRow };
  }
}
