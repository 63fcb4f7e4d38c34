/** A number as C's `printf("%.*g", digits, value)` writes it, which is how LIBSVM's files hold numbers. */
export function formatGeneral(value: number, digits: number = 6): string {
  if (value < 0 || Object.is(value, -0)) return `-${formatGeneral(-value, digits)}`;
  if (!Number.isFinite(value)) return value === Infinity ? "inf" : "nan";
  const [mantissa, power] = roundHalfToEven(value, digits).split("e");
  const exponent = Number(power);
  const figures = mantissa.replace(".", "").replace(/0+$/, "");
  const withPoint = (whole: number): string =>
    figures.length > whole ? `${figures.slice(0, whole)}.${figures.slice(whole)}` : figures.padEnd(whole, "0");
  if (exponent < -4 || exponent >= digits) return `${withPoint(1)}e${power[0]}${power.slice(1).padStart(2, "0")}`;
  return exponent < 0 ? `0.${"0".repeat(-exponent - 1)}${figures}` : withPoint(exponent + 1);
}

/** JavaScript rounds an exact half up, and C to the even digit. */
function roundHalfToEven(value: number, digits: number): string {
  const longer = value.toExponential(digits);
  const isHalfAboveEven = /[02468]\.?5e/.test(longer) && /^0+e/.test(value.toExponential(100).slice(digits + 2));
  return isHalfAboveEven ? longer.replace("5e", "e") : value.toExponential(digits - 1);
}
