/** Things inside an actor are named after it, so an id alone says where to look. */

export function partId(actor: string, part: number | string): string {
  return `${actor}-${part}`;
}

export function actorOfPart(id: string): string {
  return id.split("-", 1)[0] ?? id;
}
