import { isIP } from "node:net";
import { SvmError } from "@svm/linalg";
import type { RedisOptions } from "ioredis";

/** A parsed Redis URL. */
export interface Address {
  /** The host and port. Messages show this, and never the URL with its password. */
  readonly name: string;
  readonly options: RedisOptions;
}

/** The error does not quote the URL, since any part of a malformed URL may be the password. */
export function parseAddress(url: unknown): Address {
  const address = typeof url === "string" ? addressOf(url) : undefined;
  if (address) return address;
  throw new SvmError(
    "INVALID_OPTION",
    "The Redis URL must look like redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss://… for TLS. " +
      "Percent-encode any / ? # % in the password.",
  );
}

function addressOf(url: string): Address | undefined {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(url);
    // An unescaped / ? or # in a password pushes the rest of the URL into the path, query or fragment.
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash) return undefined;
    const host = hostname.replace(/^\[|\]$/g, "");
    const options: RedisOptions = {
      host,
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
      tls: protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
    };
    return { name: `${hostname}:${options.port}`, options };
  } catch {
    return undefined;
  }
}
