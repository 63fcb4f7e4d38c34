import { check } from "../../../check.js";

export const runtime = "nodejs";

export async function GET() {
  return Response.json(await check());
}
