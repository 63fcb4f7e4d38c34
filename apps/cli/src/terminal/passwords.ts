import { currentRun } from "../io.js";

/** Hides the password of a misplaced URL, which a message may quote, whole or shortened, as an option or a file. */
export function withoutPasswords(message: string): string {
  return currentRun()
    .argv.flatMap((argument) => /rediss?:\/*(.*:.+)@/is.exec(argument)?.[1] ?? [])
    .reduce((text, login) => text.replaceAll(login, "***"), message)
    .replace(/("rediss?:\/\/)[^"@]*…/gi, "$1…");
}
