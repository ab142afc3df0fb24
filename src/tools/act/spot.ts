import type { Spot } from '../../drivers/types';

export function shifted({ frame, local, top }: Spot, x: number, y: number): Spot {
  return { frame, local: { x: local.x + x, y: local.y + y }, top: { x: top.x + x, y: top.y + y } };
}
