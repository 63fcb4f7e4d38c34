// The names of months.

/** English, German, French, Spanish, Italian, Portuguese and Dutch, without accents. */
const NAMES = [
  "january januar janvier enero gennaio janeiro januari janner",
  "february februar fevrier febrero febbraio fevereiro februari",
  "march marz mrz mars marzo marco maart mrt",
  "april avril abril aprile",
  "may mai mayo maggio maio mei",
  "june juni juin junio giugno junho",
  "july juli juillet julio luglio julho",
  "august aout agosto augustus",
  "september septembre septiembre settembre setembro",
  "october oktober octobre octubre ottobre outubro",
  "november novembre noviembre novembro",
  "december dezember decembre diciembre dicembre dezembro",
].map((names) => names.split(" "));

/** From 1, for a name in lower case or its first three or more letters. 0 if it is none, or could be two. */
export function monthOf(text: string): number {
  const fits = NAMES.map((names) => text.length > 2 && names.some((name) => name.startsWith(text)));
  return fits.indexOf(true) === fits.lastIndexOf(true) ? fits.indexOf(true) + 1 : 0;
}
