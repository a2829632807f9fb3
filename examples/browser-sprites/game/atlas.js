// One row of sprites, from type 1 on. Each has its diamond at the bottom, and room above for a tall tile.
export const SPRITE_WIDTH = 64;
export const SPRITE_HEIGHT = 50;

const sheet = new Image();
await new Promise((resolve, reject) => {
  sheet.onload = resolve;
  sheet.onerror = reject;
  sheet.src = new URL("atlas.png", import.meta.url);
});

export function drawSprite(context, type, centreX, centreY) {
  const [left, top] = [centreX - SPRITE_WIDTH / 2, centreY + 16 - SPRITE_HEIGHT];
  const size = [SPRITE_WIDTH, SPRITE_HEIGHT];
  context.drawImage(sheet, (type - 1) * SPRITE_WIDTH, 0, ...size, left, top, ...size);
}
