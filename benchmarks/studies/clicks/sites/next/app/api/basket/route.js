export function GET() {
  return Response.json({ items: 0 });
}
