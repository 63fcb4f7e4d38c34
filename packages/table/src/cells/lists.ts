// Lists as programs print them.

const CLOSING: Readonly<Record<string, string>> = { "[": "]", "{": "}", "(": ")" };
/** As in tensor([…], device='cpu'), np.array([…]) and DenseVector([…]). */
const CALL = /^[a-z][\w.]*\(\s*(\[.*\])\s*(?:,\s*\w+=[^[\]]*)?\)$/is;
/** NumPy 2 and PyTorch print each entry of a list with its type. */
const SCALAR = /\b(?:(?:np|numpy)\.\w+|tensor)\(([^()]*)\)/g;

/** The text between a list's brackets, which may be square, curly or round. A matrix of one row counts as that row. */
export function insideList(cell: string): string | undefined {
  const text = cell.trim().replace(/^c\(/, "(");
  let inner = CALL.exec(text)?.[1] ?? text;
  if (inner.length < 2 || CLOSING[inner[0]] !== inner.at(-1)) return undefined;
  inner = inner.slice(1, -1).trim();
  return (/^\[([^[\]]*)\]$/.exec(inner)?.[1] ?? inner).replace(SCALAR, "$1").trim();
}
